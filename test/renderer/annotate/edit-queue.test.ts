import * as fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { saveEdit } from '../../../src/main/features/annotate/edits.ts';
import { frameSummary } from '../../../src/main/store/frames.ts';
import { unpackFaces } from '../../../src/main/store/stored-faces.ts';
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

function move(frameId: number, x: number, more = {}): any {
  const token = crypto.randomUUID();
  return {
    frameId,
    faces: [faceJson(x)],
    kind: 'corrected',
    title: 'Move',
    joins: false,
    basedOn: null,
    token,
    ...more,
  };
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
        const edit = move(frameId, x, { joins, after });
        window.queue.add(edit);
        after = edit.token;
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
  expect(old.queue.state).toMatchObject({ error: 'Not answering.', pending: { length: 3 } });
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
  const list = [1, 2].map((x) => move(frameId, x));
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
  expect(old.queue.state).toEqual({ error: undefined, pending: [] });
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

test('a refused edit holds back the later ones, and says why, until it is discarded', async () => {
  const storage = new MemoryStorage() as any;
  const sent = [];
  const queue = new EditQueue(storage, '/lab', async ({ frameId }) => {
    if (frameId === 1) throw new Error('The library is read-only.');
    sent.push(frameId);
  });
  for (const frameId of [1, 2, 3]) queue.add(move(frameId, 0));
  await vi.advanceTimersByTimeAsync(5000);
  expect(queue.state).toMatchObject({ error: 'The library is read-only.', pending: { length: 3 } });
  expect(sent).toEqual([]);

  queue.remove(queue.state.pending.slice(0, 1));
  await vi.advanceTimersByTimeAsync(5000);
  expect(sent).toEqual([2, 3]);
  expect(queue.state).toEqual({ error: undefined, pending: [] });
  expect(Object.keys(storage)).toEqual([]);
});

test.each(['{"frameId":', 'null', '[{}]', '{"order":0}'])(
  'the stored item %s stops neither the window nor the other edits',
  async (item) => {
    const { storage, openWindow, saved, library } = setUp();
    openWindow('down').edit(1);
    storage.setItem(`unsaved:${JSON.stringify(library.dir)}:${crypto.randomUUID()}`, item);
    storage.setItem(`unsaved:${library.dir}`, item);
    const { queue } = openWindow('up');
    await queue.send();
    expect(saved()).toMatchObject({ x: 1, versions: 1 });
    expect(queue.state).toEqual({ error: undefined, pending: [] });
  },
);

const step = (...kinds: string[]) => fc.record({ kind: fc.constantFrom(...kinds), pick: fc.nat(3) });
const EDITS_AND_NETWORK = [
  'edit',
  'hold',
  'hold',
  'answer',
  'answer',
  'fail',
  'lose answer',
  'send',
  'event',
];

test.each([
  { name: 'two windows that reload', windowCount: 2, kinds: [...EDITS_AND_NETWORK, 'reload'] },
  { name: 'a storage that fills up', windowCount: 1, kinds: [...EDITS_AND_NETWORK, 'fill or empty'] },
])('edits are saved once and in order, whatever happens to $name', async ({ windowCount, kinds }) => {
  const library = openLibrary();
  library.db.pragma('synchronous = OFF');
  let datasets = 0;
  const property = async (steps: { kind: string; pick: number }[]) => {
    const [frameId] = addFrames(library, `lab ${++datasets}`, [{ name: 'a.jpg' }]);
    let full = false;
    const storage: any = new (class extends MemoryStorage {
      setItem(key: string, value: string) {
        if (full) throw new Error('The storage is full.');
        super.setItem(key, value);
      }
    })();
    // A request waits here until a step settles it. That of a closed window may still reach the library.
    const requests = [];
    const open = () => {
      const queue = new EditQueue(
        storage,
        library.dir,
        (edit) => new Promise((resolve, reject) => requests.push({ queue, edit, resolve, reject })),
      );
      void queue.send();
      return queue;
    };
    const windows = Array.from({ length: windowCount }, open);
    const edits = [];

    const run = async ({ kind, pick }) => {
      const window = pick % windowCount;
      if (kind === 'edit' || kind === 'hold') {
        const joins = kind === 'hold' && edits.length > 0;
        edits.push(move(frameId, edits.length + 1, { joins, after: edits.at(-1)?.token }));
        windows[0].add(edits.at(-1));
      } else if (kind === 'send') void windows[window].send();
      else if (kind === 'event') windows[window].readStorage();
      else if (kind === 'reload') windows[window] = open();
      else if (kind === 'fill or empty') full = !full;
      else if (requests.length > 0) {
        const [{ queue, edit, resolve, reject }] = requests.splice(pick % requests.length, 1);
        if (kind !== 'fail' && saveEdit(library, edit).labelId === null) throw new Error('It was set aside.');
        if (windows.includes(queue)) (kind === 'answer' ? resolve : reject)(new Error('Not answering.'));
      }
      await vi.advanceTimersByTimeAsync(0);
    };
    await run({ kind: 'edit', pick: 0 });
    for (const one of steps) await run(one);
    for (const pick of windows.keys()) await run({ kind: 'send', pick });
    while (requests.length > 0) await run({ kind: 'answer', pick: 0 });

    const versions = library
      .values('SELECT faces FROM labels WHERE frame_id = ? ORDER BY id', frameId)
      .map((faces) => unpackFaces(faces)[0].landmarks.points[0]);
    expect(versions).toEqual([...new Set(versions)].toSorted((a, b) => a - b));
    expect(frameSummary(library, frameId).faces[0].landmarks.points[0]).toBe(edits.length);
    const undoSteps = library.value('SELECT count(*) FROM edits WHERE frame_id = ?', frameId);
    expect(undoSteps).toBe(edits.filter(({ joins }) => !joins).length);
    expect([Object.keys(storage), ...windows.flatMap(({ state }) => state.pending)]).toEqual([[]]);
  };
  const steps = fc.array(step(...kinds), { minLength: 20, maxLength: 60 });
  await fc.assert(fc.asyncProperty(steps, property), { numRuns: 60 });
});
