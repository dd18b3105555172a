import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { saveEdit } from '../../../src/main/features/annotate/edits.ts';
import { frameSummary } from '../../../src/main/store/frames.ts';
import { EditQueue } from '../../../src/renderer/annotate/edit-queue.ts';
import { addFrames, faceJson, openLibrary } from '../../support/lab.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** As in a browser, its own properties are the stored items. */
class MemoryStorage {
  getItem(key: string) {
    return this[key] ?? null;
  }
  setItem(key: string, value: string) {
    this[key] = value;
  }
  removeItem(key: string) {
    delete this[key];
  }
}

function setUp() {
  const library = openLibrary();
  const [frameId] = addFrames(library, 'lab', [{ name: 'a.jpg' }]);
  const storage = new MemoryStorage() as any;
  const setAside = [];
  let after;
  const openWindow = (line: 'up' | 'down' | 'loses answers', dir = library.dir) => {
    const window = {
      line,
      queue: new EditQueue(storage, dir, async (edit) => {
        if (window.line === 'down') throw new Error('Not answering.');
        if (saveEdit(library, edit).labelId === null) setAside.push(edit);
        if (window.line === 'loses answers') throw new Error('Not answering.');
      }),
      edit(x: number, joins = false) {
        const token = crypto.randomUUID();
        const faces = [faceJson(x)];
        window.queue.add({
          frameId,
          faces,
          kind: 'corrected',
          title: 'Move',
          joins,
          basedOn: null,
          after,
          token,
        });
        after = token;
      },
    };
    return window;
  };
  const saved = () => ({
    x: frameSummary(library, frameId).faces[0]?.landmarks.points[0],
    versions: library.value('SELECT count(*) FROM labels'),
    steps: library.value('SELECT count(*) FROM edits'),
    setAside: setAside.length,
  });
  return { storage, openWindow, saved, library, frameId };
}

test('edits that a cut-off window left are saved once by the next, however often the first tries again', async () => {
  const { storage, openWindow, saved } = setUp();
  const old = openWindow('down');
  for (const x of [1, 2, 3]) old.edit(x);
  await old.queue.send();
  expect(old.queue.state).toMatchObject({ fault: 'Not answering.', pending: { length: 3 } });
  expect(openWindow('up', '/another/library').queue.state.pending).toEqual([]);

  const second = openWindow('up');
  await second.queue.send();
  await vi.advanceTimersByTimeAsync(5000);
  expect(saved()).toEqual({ x: 3, versions: 3, steps: 3, setAside: 0 });
  expect(Object.keys(storage)).toEqual([]);

  old.edit(4);
  second.queue.readStorage();
  await vi.advanceTimersByTimeAsync(5000);
  old.line = 'up';
  await old.queue.send();
  expect(saved()).toEqual({ x: 4, versions: 4, steps: 4, setAside: 0 });
});

test('the list of unsaved edits that 0.1.0 left is saved in order', async () => {
  const { storage, openWindow, saved, library, frameId } = setUp();
  const edit = { frameId, kind: 'corrected', title: 'Move', joins: false, basedOn: null };
  const list = [1, 2].map((x) => ({ ...edit, faces: [faceJson(x)], token: crypto.randomUUID() }));
  storage.setItem(`unsaved:${library.dir}`, JSON.stringify(list));
  await openWindow('up').queue.send();
  expect(saved()).toEqual({ x: 2, versions: 2, steps: 2, setAside: 0 });
  expect(Object.keys(storage)).toEqual([]);
});

test('a window that cannot reach the library learns that another has saved its edits', async () => {
  const { openWindow } = setUp();
  const old = openWindow('down');
  old.edit(1);
  await old.queue.send();
  await openWindow('up').queue.send();
  old.queue.readStorage();
  expect(old.queue.state).toEqual({ fault: undefined, pending: [] });
});

test('an edit whose answer was lost is not saved again, and a held key is one step', async () => {
  const { openWindow, saved } = setUp();
  const window = openWindow('loses answers');
  window.edit(1);
  await vi.advanceTimersByTimeAsync(5000);
  for (const x of [2, 3, 4]) window.edit(x, x > 2);
  window.line = 'up';
  await vi.advanceTimersByTimeAsync(5000);
  expect(saved()).toEqual({ x: 4, versions: 2, steps: 2, setAside: 0 });
});

test('edits that the storage has no room for are still sent', async () => {
  const { storage, openWindow, saved } = setUp();
  const window = openWindow('down');
  window.edit(1);
  vi.spyOn(Object.getPrototypeOf(storage), 'setItem').mockThrowOnce(new Error('Full'));
  window.edit(2);
  window.queue.readStorage();
  window.line = 'up';
  await window.queue.send();
  expect(saved()).toMatchObject({ x: 2, versions: 2 });
});
