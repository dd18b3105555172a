import { dialog } from 'electron';
import { expect, test, vi } from 'vitest';
import { pickPath } from '../../../src/main/desktop/pick.ts';

vi.mock('electron', () => ({ dialog: { showOpenDialog: vi.fn<() => unknown>() } }));

test('a dialog opens where the last choice was made', async () => {
  const show = vi.mocked<any>(dialog).showOpenDialog;
  for (const filePaths of [['/faces/set'], [], []]) {
    show.mockResolvedValueOnce({ filePaths });
    expect(await pickPath(undefined, { title: 'Choose', kind: 'folder' })).toBe(filePaths[0]);
  }
  expect(show.mock.calls.map(([, { defaultPath }]) => defaultPath)).toEqual([undefined, '/faces', '/faces']);
});
