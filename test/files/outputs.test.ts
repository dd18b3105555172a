import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeWholeFile } from '../../src/files/output-file.ts';
import { RECORD_NAME } from '../../src/files/output-record.ts';
import { fullPath } from '../../src/files/paths.ts';
import { asWriter, inputsOf } from '../../src/files/sources.ts';
import { Staging } from '../../src/files/staging.ts';
import { writeWholeFolder } from '../../src/worker/output.ts';
import { JPEG } from '../support/scanning.ts';
import { scratch } from '../support/scratch.ts';

const MODEL = 'LINEAMENT\r\n\0';
const overwrite = { overwrite: true };

const contents = (folder) =>
  Object.fromEntries(
    fs
      .readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => basename(name) !== RECORD_NAME && fs.statSync(join(folder, name)).isFile())
      .map((name) => [name, fs.readFileSync(join(folder, name), 'utf8')]),
  );
const file = (path, options = {}, sources = []) =>
  asWriter({ name: 'export', sources }, () => writeWholeFile(path, options, async (out) => out.write('new')));
const folder = (path, files, options = {}, name = 'export', sources = []) =>
  asWriter({ name, sources }, () =>
    writeWholeFolder(path, options, async (out) => {
      for (const [one, content] of Object.entries<string>(files)) out.add(one, content, one);
    }),
  );

test.each([
  ['data/a.JPG', 'picture'],
  ['data/picture-with-no-extension', 'picture'],
  ['link-to-picture.csv', 'picture'],
  ['other/a.pts', 'source file'],
  ['other/a.model', 'is a model'],
  ['other/notes.db', 'database'],
  ['lab/library.sqlite', 'belongs to the library'],
  ['lab/library.sqlite-wal', 'belongs to the library'],
  ['lab/backups/2020-01-01T00-00-00.000Z_manual.sqlite', 'belongs to the library'],
  ['data/labels.xml', 'part of the input'],
  ['link-to-data/labels.xml', 'part of the input'],
  ['link-to-labels.xml', 'part of the input'],
  ['data/linked-out/labels.csv', 'part of the input'],
  ['other/clip.csv', 'part of the input'],
  ['other/boxes.csv', 'is an input'],
  ['hard-link-to-boxes.csv', 'is an input'],
])('%s is not overwritten', async (name, reason) => {
  const root = scratch({
    'data/a.JPG': '',
    'data/picture-with-no-extension': JPEG,
    'data/labels.xml': 'labels',
    'outside/labels.csv': 'labels',
    'other/a.pts': 'labels',
    'other/a.model': MODEL,
    'other/notes.db': 'SQLite format 3\0',
    'other/clip.mp4': '',
    'other/clip.csv': 'labels',
    'other/boxes.csv': 'boxes',
    'lab/library.sqlite': '',
  });
  const at = (path) => join(root, path);
  fs.symlinkSync(at('data/a.JPG'), at('link-to-picture.csv'));
  fs.symlinkSync(at('data/labels.xml'), at('link-to-labels.xml'));
  fs.symlinkSync(at('data'), at('link-to-data'));
  fs.symlinkSync(at('outside'), at('data/linked-out'));
  fs.linkSync(at('other/boxes.csv'), at('hard-link-to-boxes.csv'));
  const params = { source: { paths: [at('data'), at('other/clip.mp4')] }, boxes: at('other/boxes.csv') };
  const before = contents(root);
  await expect(file(at(name), overwrite, inputsOf(params))).rejects.toThrow(reason);
  expect(contents(root)).toEqual(before);
});

test('a model replaces only a model, and only when asked', async () => {
  const root = scratch({ 'a.model': MODEL, 'notes.txt': 'mine' });
  await expect(file(join(root, 'a.model'), { model: true })).rejects.toThrow('ask to overwrite');
  await expect(file(join(root, 'notes.txt'), { model: true, ...overwrite })).rejects.toThrow('not a model');
  await file(join(root, 'a.model'), { model: true, ...overwrite }, [{ path: root }]);
  expect(contents(root)).toEqual({ 'a.model': 'new', 'notes.txt': 'mine' });
});

test('an output among sources can be written again, until an import takes it in', async () => {
  const root = scratch();
  const path = join(root, 'out.csv');
  const dataset = (importedAt) => [{ path: root, dataset: { name: 'set', importedAt } }];
  await file(path, {}, dataset(0));
  await file(path, overwrite, dataset(0));
  await expect(file(path, overwrite, dataset(Date.now() + 1000))).rejects.toThrow('the dataset "set"');
});

test('tracking into its input replaces neither people’s labels nor exported ones', async () => {
  const root = scratch({ 'a.pts': 'by hand' });
  const track = (files) => folder(root, files, overwrite, 'track', [{ path: root }]);
  await expect(track({ 'a.pts': 'predicted' })).rejects.toThrow('part of the input');
  await track({ 'b.pts': 'first' });
  await track({ 'b.pts': 'second' });
  expect(contents(root)).toEqual({ 'a.pts': 'by hand', 'b.pts': 'second' });
  const exported = scratch();
  await folder(exported, { 'a.pts': 'corrected' });
  await expect(folder(exported, { 'a.pts': '' }, overwrite, 'track', [{ path: exported }])).rejects.toThrow(
    'input',
  );
});

test('a folder is exactly the last output, and the user’s files, whatever was written and edited before', async () => {
  const names = fc.uniqueArray(fc.constantFrom('a.pts', 'b.pts', 's/a.pts', 's/t/b.pts'), { minLength: 1 });
  const steps = fc.array(fc.record({ byUser: fc.boolean(), names }), { maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(steps, async (all) => {
      const root = scratch();
      const users = {};
      let ours = {};
      for (const [step, { byUser, names }] of all.entries()) {
        const files = Object.fromEntries(names.map((name) => [name, `step ${step}`]));
        if (byUser) {
          fs.mkdirSync(join(root, names[0], '..'), { recursive: true });
          fs.writeFileSync(join(root, names[0]), (users[names[0]] = `edit ${step}`));
        }
        const written = await folder(root, files, overwrite).then(
          () => true,
          () => false,
        );
        expect(written).toBe(!names.some((name) => name in users));
        if (written) ours = files;
        expect(contents(root)).toEqual({ ...ours, ...users });
      }
    }),
    { numRuns: 25 },
  );
});

test('what became of an earlier output is reported, and another kind of output stays', async () => {
  const root = scratch();
  await folder(root, { 'old/a.pts': '', 'edited.pts': '' });
  await folder(root, { 'crop.png': '' }, {}, 'crops');
  fs.writeFileSync(join(root, 'edited.pts'), 'mine');
  await expect(folder(root, { 'new.pts': '' })).rejects.toThrow('ask to overwrite');
  const notes = [];
  await folder(root, { 'new.pts': '' }, { ...overwrite, notes });
  expect(fs.readdirSync(root).sort()).toEqual([RECORD_NAME, 'crop.png', 'edited.pts', 'new.pts']);
  expect(notes).toEqual([expect.stringContaining('Deleted 1 file'), expect.stringContaining('edited.pts')]);
});

test('with an index, files join an earlier output unasked', async () => {
  const root = scratch();
  for (const name of ['a', 'b']) await folder(root, { [name]: '', index: name }, { index: 'index' });
  expect(contents(root)).toEqual({ a: '', b: '', index: 'b' });
});

test('an export of the first release is known by its own index', async () => {
  const root = scratch({
    'a.pts': '',
    'edited.pts': '',
    'mine.pts': '',
    'lineament-index.csv': 'label_file,file\na.pts,a.jpg\nedited.pts,e.jpg\n',
  });
  fs.utimesSync(join(root, 'edited.pts'), new Date(), new Date(Date.now() + 60_000));
  await folder(root, { 'b.pts': '' }, overwrite);
  expect(Object.keys(contents(root)).sort()).toEqual(['b.pts', 'edited.pts', 'mine.pts']);
});

test('the next output clears what a dead process left, and not what a live one is writing', async () => {
  const root = scratch({ '.lineament-0123456789ab/output': '', '.lineament-notes/a': '' });
  using live = new Staging(root);
  fs.mkdirSync(join(root, '.lineament-0123456789ab'));
  fs.mkdirSync(live.path.replace(`-${process.pid}-`, `-${spawnSync(process.execPath, ['-v']).pid}-`));
  await file(join(root, 'a.json'));
  expect(fs.readdirSync(root).sort()).toEqual([basename(live.path), '.lineament-notes', 'a.json']);
});

test('~ is the home folder only at the start of a path', () => {
  expect(['~', '~/a', '~a', 'a/~'].map((typed) => fullPath(typed, '/work'))).toEqual([
    homedir(),
    join(homedir(), 'a'),
    '/work/~a',
    '/work/a/~',
  ]);
});

const TRACKED = 'version: 1\nn_points: 2\n{\n43.39157 120.398878\n41.998558 144.331599\n}\n';

test.each([
  ['labels.csv', 'name,x0,y0,x1,y1\na.jpg,10,20,30,40\n'],
  ['labels.json', '{"shapes":[{"points":[[1.5,2],[3,4],[5,6],[7,8]]}]}'],
])("somebody's %s is not overwritten, even outside the inputs", async (name, content) => {
  await expect(file(join(scratch({ [name]: content }), name), overwrite)).rejects.toThrow('did not write');
});

test('an output with no record is known by its content, also among the inputs', async () => {
  const root = scratch({
    'a.json': '{"info":{"description":"Exported by Lineament."},"images":[1,2,3,4,5,6,7,8]}',
    'b.csv': '\ufeff"file";"frame";"success";"confidence";"x_0";"y_0"\na.jpg;1;1;0,9;10,5;20,5\n',
    'pictures/a.jpg': JPEG,
    'pictures/a.pts': TRACKED,
    'tracked/a.pts': TRACKED,
    'labels/a.pts': TRACKED.replace('.398878', '.398870'),
  });
  const sources = [{ path: root }];
  const track = (name, content) =>
    folder(join(root, name), { 'a.pts': content }, overwrite, 'track', sources);
  await file(join(root, 'a.json'), overwrite, sources);
  await expect(file(join(root, 'b.csv'), overwrite, sources)).rejects.toThrow('part of the input');
  await file(join(root, 'b.csv'), overwrite);
  await track('tracked', 'new');
  await expect(track('labels', 'new')).rejects.toThrow('part of the input');
  await expect(track('pictures', 'new')).rejects.toThrow('part of the input');
  await track('pictures', TRACKED);
  expect(contents(root)).toMatchObject({
    'a.json': 'new',
    'b.csv': 'new',
    [join('tracked', 'a.pts')]: 'new',
  });
});

test('a part of an output is written again into its subfolder, and then the whole', async () => {
  const root = scratch({});
  await folder(root, { 's1/a.txt': '1', 's2/b.txt': '1' });
  await folder(join(root, 's1'), { 'a.txt': '2' }, overwrite);
  expect(Object.values(contents(root))).toEqual(['2', '1']);
  await folder(root, { 's1/a.txt': '3' }, overwrite);
  expect(contents(root)).toEqual({ [join('s1', 'a.txt')]: '3' });
});
