/**
 * A stand-in for Electron's main-process module. It keeps the order of events of `NativeWindow::NotifyWindowClosed`,
 * `BaseWindow::OnWindowClosed`, `BaseWindow::IsWindowNameValid` and `Browser::Quit` in Electron's source.
 */
import { EventEmitter } from 'node:events';
import { vi } from 'vitest';

/** Whether a listener prevented the default. */
function prevented(emitter: EventEmitter, name: string) {
  const event = { preventDefault: vi.fn() };
  emitter.emit(name, event);
  return event.preventDefault.mock.calls.length > 0;
}

export function standInElectron(userData: string) {
  /** Electron's `WindowList`, which a window leaves only after `closed` was emitted. */
  const windows = new Set<BrowserWindow>();
  const state = { quitting: false, exitCode: undefined, menu: [], answer: undefined } as any;

  function shutDown() {
    if (prevented(app, 'will-quit')) state.quitting = false;
    else app.exit();
  }

  const app = Object.assign(new EventEmitter(), {
    getPath: () => userData,
    whenReady: async () => {},
    requestSingleInstanceLock: () => true,
    exit: (code = 0) => void (state.exitCode ??= code),
    quit() {
      if (state.quitting) return;
      state.quitting = true;
      if (windows.size === 0) shutDown();
      else for (const window of windows) window.close();
    },
  });

  class BrowserWindow extends EventEmitter {
    static getAllWindows = () => [...windows].filter((window) => !window.destroyed);
    readonly options;
    destroyed = false;
    /** Whether the page's `beforeunload` objects. */
    unsaved = false;
    webContents = Object.assign(new EventEmitter(), {
      setWindowOpenHandler() {},
      session: {
        setPermissionCheckHandler() {},
        setPermissionRequestHandler() {},
        setSpellCheckerLanguages() {},
      },
    });

    constructor(options) {
      super();
      if ([...windows].some((window) => window.options.name === options.name))
        throw new Error(`Window name '${options.name}' is already in use.`);
      this.options = options;
      windows.add(this);
    }

    loadURL = () => new Promise((loaded) => setImmediate(loaded));
    isDestroyed = () => this.destroyed;
    isMinimized = () => false;
    focus() {}

    close() {
      // Node runs all microtasks between two immediates, as Electron does between these two steps.
      setImmediate(() => {
        if (this.destroyed) return;
        if (this.unsaved && !prevented(this.webContents, 'will-prevent-unload')) state.quitting = false;
        else {
          this.destroyed = true;
          this.emit('closed');
        }
      });
      setImmediate(() => {
        if (!this.destroyed || !windows.delete(this) || windows.size > 0) return;
        if (state.quitting) shutDown();
        else app.emit('window-all-closed');
      });
    }
  }

  const electron = {
    app,
    BrowserWindow,
    dialog: { showErrorBox: vi.fn(), showMessageBoxSync: vi.fn(), showOpenDialog: vi.fn() },
    Menu: { buildFromTemplate: (template) => template, setApplicationMenu: (menu) => (state.menu = menu) },
    nativeTheme: {},
    protocol: { registerSchemesAsPrivileged() {}, handle: (_scheme, answer) => (state.answer = answer) },
    shell: {},
  };
  return { electron, state };
}
