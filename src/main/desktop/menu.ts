import type { MenuItemConstructorOptions } from 'electron';

export interface MenuActions {
  makeLibrary: () => void;
  chooseLibrary: () => void;
  openLibrary: (dir: string) => void;
  showFolder: () => void;
}

export function menuTemplate(
  otherLibraries: readonly string[],
  actions: MenuActions,
  mac = process.platform === 'darwin',
): MenuItemConstructorOptions[] {
  return [
    ...(mac ? [{ role: 'appMenu' as const }] : []),
    {
      label: '&File',
      submenu: [
        {
          id: 'new-library',
          label: 'New Library…',
          accelerator: 'CmdOrCtrl+Shift+N',
          click: actions.makeLibrary,
        },
        { label: 'Open Library…', accelerator: 'CmdOrCtrl+O', click: actions.chooseLibrary },
        {
          label: 'Open Recent',
          enabled: otherLibraries.length > 0,
          submenu: otherLibraries.map((dir) => ({
            // A single ampersand would mark a shortcut letter.
            label: dir.replaceAll('&', '&&'),
            click: () => actions.openLibrary(dir),
          })),
        },
        { label: 'Show Library Folder', click: actions.showFolder },
        { type: 'separator' },
        { role: mac ? 'close' : 'quit' },
      ],
    },
    // Text fields on macOS need the whole menu. Elsewhere they do not, and its Undo would compete with Annotate's.
    mac
      ? { role: 'editMenu' }
      : { label: '&Edit', submenu: [{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }] },
    {
      label: '&View',
      submenu: [
        { role: 'reload' },
        { type: 'separator' },
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { type: 'separator' },
        { role: 'togglefullscreen' },
      ],
    },
    { role: 'windowMenu' },
  ];
}
