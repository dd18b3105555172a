// It runs in the page's sandbox, where it may import only Electron. The page gains this one function.
import { contextBridge, webUtils } from 'electron';

contextBridge.exposeInMainWorld('pathOfFile', (file: File): string => webUtils.getPathForFile(file));
