import { dialog, type BrowserWindow } from 'electron';
import { pickRequest } from '../../contracts/pick.ts';

export async function pickNatively(window: BrowserWindow, request: Request): Promise<Response> {
  const { title, kind, extensions } = pickRequest.parse(await request.json());
  const { filePaths } = await dialog.showOpenDialog(window, {
    title,
    properties: kind === 'folder' ? ['openDirectory', 'createDirectory'] : ['openFile'],
    filters: extensions ? [{ name: extensions.join(', '), extensions }] : [],
  });
  return Response.json(filePaths[0] ?? null);
}
