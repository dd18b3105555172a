import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import sharp from 'sharp';
import type { FrameFilter } from '../src/contracts/library.ts';
import { Random } from '../src/core/random.ts';
import type { Metadata } from '../src/core/records/frame.ts';
import { openBackend } from '../src/main/api/backend.ts';
import { Importer } from '../src/main/library/import.ts';
import { approveLabels } from '../src/main/library/labels.ts';
import { Library } from '../src/main/library/library.ts';
import { markFrames, markSubjects } from '../src/main/library/marks.ts';
import { splitSubjects } from '../src/main/library/splits.ts';

export interface BenchRow {
  name: string;
  value: number;
  unit: string;
  target: number;
  met: boolean;
}

const PAGE_MS = 50;
const PAGE_SIZE = 100;
const FILES_A_SECOND = 5000;
const IMPORT_MB = 500;
const REPEATS = 5;

const cameras = ['110', '120', '090', '080', '130', '140', '051', '050', '041', '190', '200', '010', '240'];
const expressions = ['neutral', 'smile', 'surprise', 'squint', 'disgust', 'scream'];
const ILLUMINATIONS = 20;
const RECORDINGS = 9;

/** Frames as Multi-PIE has them, with a pose and a take that differ in every frame, as a video's would. */
function generatedFrame(
  index: number,
  random: Random,
): { name: string; subject: string; sequence: string; metadata: Metadata } {
  const digits = (value: number, count: number): string => String(value).padStart(count, '0');
  const illumination = index % ILLUMINATIONS;
  const camera = Math.floor(index / ILLUMINATIONS) % cameras.length;
  const shot = Math.floor(index / ILLUMINATIONS / cameras.length);
  const subject = digits(1 + Math.floor(shot / RECORDINGS), 3);
  const [session, recording] = [1 + Math.floor((shot % RECORDINGS) / 3), 1 + (shot % 3)].map((n) =>
    digits(n, 2),
  );
  const stem = [subject, session, recording, cameras[camera], digits(illumination, 2)].join('_');
  return {
    name: `data/session${session}/multiview/${subject}/${recording}/${cameras[camera]}/${stem}.png`,
    subject,
    sequence: `${session}_${recording}_${cameras[camera]}`,
    metadata: {
      camera: cameras[camera]!,
      yaw: 15 * camera - 90,
      illumination,
      expression: expressions[shot % expressions.length]!,
      pitch: random.within(30),
      take: `take ${index}`,
    },
  };
}

/** The eye line is level, as in a face; for a tilted one the scanner would look up the image's EXIF rotation. */
function generatedPoints(random: Random): Float64Array {
  return Float64Array.from({ length: 2 * 68 }, (_, i) => (i % 2 ? 30 : 0.4 * i) + random.unit());
}

/** Four frames in five are labelled. The last fiftieth is a second dataset. */
export async function generateLibrary(dir: string, frames: number): Promise<void> {
  const library = new Library(dir);
  const random = new Random(1);
  const importers = ['large', 'small'].map((name) => new Importer(library, { path: dir, name, options: {} }));
  for (let start = 0; start < frames; start += 1000) {
    const rows = Array.from({ length: Math.min(1000, frames - start) }, (_, i) => {
      const frame = generatedFrame(start + i, random);
      const faces = i % 5 ? [{ landmarks: { scheme: 'face68', points: generatedPoints(random) } }] : [];
      return { frame: { ...frame, media: { path: join(dir, frame.name) }, faces, bytes: 1, modifiedMs: 0 } };
    });
    importers[Number(start >= 0.98 * frames)]!.store(rows);
  }
  const lit = (illumination: number): FrameFilter => ({ metadata: { illumination: [illumination] } });
  await splitSubjects(library, { filter: {}, shares: { train: 80, test: 20 }, seed: 1 });
  // So that every filter below matches something, however few subjects there are.
  markSubjects(library, [1], { kind: 'split', value: 'train' });
  await approveLabels(library, lit(7));
  await markFrames(library, lit(1), { kind: 'tag', name: 'dark', on: true });
  await markFrames(library, lit(0), { kind: 'excluded', on: true });
  markSubjects(library, library.values('SELECT id FROM subjects WHERE id % 3 = 1'), {
    kind: 'group',
    name: 'glasses',
    value: 'yes',
  });
  library.write(() => library.run('UPDATE frames SET changed = 1 WHERE id % 97 = 0'));
  library.close();
}

const filters: Record<string, FrameFilter> = {
  everything: {},
  dataset: { datasetIds: [1] },
  subject: { subjectIds: [1] },
  sequence: { sequences: ['01_01_051'] },
  status: { statuses: ['approved', 'unlabelled'] },
  tag: { tags: ['dark'] },
  group: { groups: { glasses: ['yes'] } },
  split: { splits: ['train'] },
  excluded: { excluded: 'only' },
  changed: { changed: true },
  'metadata value': { metadata: { camera: ['051'] } },
  'metadata range': { metadata: { pitch: { min: -10, max: 10 } } },
  'unique metadata text': { metadata: { take: ['take 777'] } },
  'name text, rare': { text: '_01_02_051_07' },
  'name text, in every name': { text: '.png' },
  'name text, across folders': { text: '051/00' },
  'six conditions': {
    splits: ['train'],
    statuses: ['imported'],
    groups: { glasses: ['yes'] },
    metadata: { expression: ['neutral', 'smile'], yaw: { min: -45, max: 45 } },
    text: '_0',
  },
};

/** Through the API, JSON included: for each filter, the slowest of its first, middle and last page, each a median. */
export async function timePages(dir: string, now = (): number => performance.now()): Promise<BenchRow[]> {
  const backend = openBackend(dir);
  const page = async (filter: FrameFilter, offset: number): Promise<{ total: number; ms: number }> => {
    const input = encodeURIComponent(JSON.stringify({ filter, offset, limit: PAGE_SIZE }));
    const start = now();
    const response = await backend.fetch(new Request(`http://localhost/api/trpc/frames.page?input=${input}`));
    const { result } = (await response.json()) as { result: { data: { total: number } } };
    return { total: result.data.total, ms: now() - start };
  };
  const rows: BenchRow[] = [];
  for (const [name, filter] of Object.entries(filters)) {
    const { total } = await page(filter, 0);
    if (total === 0) throw new Error(`The filter "${name}" matches nothing, so its time would mean nothing.`);
    let value = 0;
    for (const offset of [0, Math.floor(total / 2), Math.max(0, total - PAGE_SIZE)]) {
      const times: number[] = [];
      for (let i = 0; i < REPEATS; i++) times.push((await page(filter, offset)).ms);
      value = Math.max(value, times.sort((a, b) => a - b)[REPEATS >> 1]!);
    }
    rows.push({ name: `Page and count: ${name}`, value, unit: 'ms', target: PAGE_MS, met: value < PAGE_MS });
  }
  await backend.close();
  return rows;
}

/** Each image has a 68-point `.pts` beside it. */
export async function generateFiles(dir: string, images: number): Promise<void> {
  const random = new Random(2);
  const png = await sharp({ create: { width: 64, height: 64, channels: 3, background: 'grey' } })
    .png()
    .toBuffer();
  for (let index = 0; index < images; index++) {
    const { subject, sequence } = generatedFrame(index, random);
    const stem = join(dir, subject, sequence, String(index));
    const rows = Array.from(generatedPoints(random), (value, i) => value.toFixed(3) + (i % 2 ? '\n' : ' '));
    mkdirSync(dirname(stem), { recursive: true });
    writeFileSync(`${stem}.png`, png);
    writeFileSync(`${stem}.pts`, `version: 1\nn_points: 68\n{\n${rows.join('')}}\n`);
  }
}

/** At each moment, the highest that each living process has been by its next report; the largest such sum. */
function peakMegabytes(log: string): number {
  const reports = readFileSync(log, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as { pid: number; at: number; kib: number });
  const processes = [...Map.groupBy(reports, ({ pid }) => pid).values()];
  const sums = reports.map(({ at }) =>
    processes.reduce((sum, own) => sum + (own.find((report) => report.at >= at)?.kib ?? 0), 0),
  );
  return (Math.max(...sums) * 1024) / 1e6;
}

/** The whole command, start-up and backup included; memory is the command's and its worker's together. */
export async function timeImport(files: string, dir: string, images: number): Promise<BenchRow[]> {
  const log = `${dir}.peaks`;
  const logPeak = `import { appendFileSync } from 'node:fs';
    const report = () => ({ pid: process.pid, at: Date.now(), kib: process.resourceUsage().maxRSS });
    const log = () => appendFileSync(${JSON.stringify(log)}, JSON.stringify(report()) + '\\n');
    setInterval(log, 100).unref();
    process.on('exit', log);`;
  const env = {
    ...process.env,
    NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(logPeak)}`,
  };
  const cli = ['--conditions=lineament-source', join(import.meta.dirname, '../src/main/cli/main.ts')];
  const start = performance.now();
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [...cli, 'import', files, '--library', dir, '--name', 'files', '--json'],
    { env },
  );
  const rate = images / ((performance.now() - start) / 1000);
  const { labelled } = JSON.parse(stdout) as { labelled: number };
  if (labelled !== images) throw new Error(`Only ${labelled} of ${images} images came with their labels.`);
  const megabytes = peakMegabytes(log);
  return [
    {
      name: `Import of ${images} images, each with a .pts`,
      value: rate,
      unit: 'images/s',
      target: FILES_A_SECOND,
      met: rate >= FILES_A_SECOND,
    },
    {
      name: 'Import: peak memory',
      value: megabytes,
      unit: 'MB',
      target: IMPORT_MB,
      met: megabytes < IMPORT_MB,
    },
  ];
}

/** Pages of a library of `frames` frames (at least 3,000), and the import of `files` images with their label files. */
export async function benchLibrary({
  frames,
  files,
}: {
  frames: number;
  files: number;
}): Promise<BenchRow[]> {
  const folder = mkdtempSync(join(tmpdir(), 'lineament-bench-'));
  try {
    await generateFiles(join(folder, 'files'), files);
    const imported = await timeImport(join(folder, 'files'), join(folder, 'imported'), files);
    await generateLibrary(join(folder, 'paged'), frames);
    return [...imported, ...(await timePages(join(folder, 'paged')))];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
