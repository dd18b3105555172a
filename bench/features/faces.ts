/** The features that look at faces. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { lineament } from '../command.ts';
import { writeFiles, type Bench, type Feature } from './feature.ts';

/** The first `size` of IMM's 240 labelled photographs, six to a subject. More are the same again, as new subjects. */
function imm(bench: Bench, size: number): Promise<string> {
  return bench.once(`imm-${size}`, (path) => {
    const source = join(bench.faces, 'imm');
    const photos = readdirSync(source)
      .filter((name) => name.endsWith('.jpg'))
      .sort()
      .map((name) => [name, name.replace('.jpg', '.asf')].map((file) => readFileSync(join(source, file))));
    const files = Array.from({ length: size }, (_, i) => {
      const [picture, label] = photos[i % photos.length]!;
      const stem = `s${Math.floor(i / 6)}/${i}`;
      return [
        [`${stem}.jpg`, picture!],
        [`${stem}.asf`, label!],
      ] as const;
    });
    writeFiles(path, Object.fromEntries(files.flat()));
  });
}

/** Pointing'04's first `size` photographs, as one subject without labels. */
export function pointing(bench: Bench, size: number): Promise<string> {
  return bench.once(`pointing-${size}`, (path) => {
    const source = join(bench.faces, 'pointing04');
    const names = readdirSync(source, { recursive: true, encoding: 'utf8' }).filter((name) =>
      name.endsWith('.jpg'),
    );
    const files = names
      .sort()
      .slice(0, size)
      .map((name, i) => [`${i}.jpg`, readFileSync(join(source, name))] as const);
    writeFiles(path, Object.fromEntries(files));
  });
}

async function inLibrary(bench: Bench, folder: Promise<string>): Promise<string[]> {
  const library = bench.fresh();
  await lineament('import', await folder, '--library', library, '--name', 'data');
  return ['data', '--library', library];
}

const photos = { size: 60, unit: 'photos' };

export const faceFeatures: Feature[] = [
  {
    ...photos,
    name: 'duplicates',
    counted: 'frames',
    command: async (bench, size) => ['duplicates', ...(await inLibrary(bench, pointing(bench, size)))],
  },
  {
    ...photos,
    name: 'crops',
    counted: 'faces',
    command: async (bench, size) => [
      'crops',
      ...(await inLibrary(bench, imm(bench, size))),
      '--out',
      bench.fresh(),
    ],
  },
  {
    ...photos,
    name: 'audit',
    counted: 'faces',
    command: async (bench, size) => ['audit', await imm(bench, size)],
  },
  {
    ...photos,
    name: 'next frames',
    command: async (bench, size) => ['next', await pointing(bench, size)],
  },
  ...['auto', 'aam'].map((method): Feature => ({
    name: `pose by ${method}`,
    size: 30,
    unit: 'photos',
    counted: 'frames',
    command: async (bench, size) => [
      'pose',
      await pointing(bench, size),
      '--method',
      method,
      '--out',
      bench.fresh('.csv'),
    ],
  })),
  {
    name: 'adapt, with labels',
    size: 24,
    unit: 'photos',
    command: async (bench, size) => [
      'adapt',
      await imm(bench, size),
      '--pattern',
      '{sequence}/*',
      '--out',
      bench.fresh('.model'),
    ],
  },
  {
    name: 'adapt, without labels',
    size: 24,
    unit: 'photos',
    command: async (bench, size) => ['adapt', await pointing(bench, size), '--out', bench.fresh('.model')],
  },
  {
    name: 'personalise-all',
    size: 2,
    unit: 'subjects',
    counted: 'subjects',
    command: async (bench, size) => ['personalise-all', await imm(bench, 6 * size), '--out', bench.fresh()],
  },
  {
    name: 'experiment',
    size: 4,
    unit: 'subjects',
    command: async (bench, size) => ['experiment', await imm(bench, 6 * size), '--out', bench.fresh()],
  },
  {
    name: 'train an AAM',
    size: 24,
    unit: 'photos',
    command: async (bench, size) => [
      'train',
      await imm(bench, size),
      '--preset',
      'aam',
      '--out',
      bench.fresh('.model'),
    ],
  },
  {
    name: 'synthesise',
    size: 45,
    unit: 'images',
    counted: 'images',
    command: async (bench, size) => [
      'synthesise',
      join(bench.faces, 'head'),
      '--copies',
      `${size / 45}`,
      '--out',
      bench.fresh(),
    ],
  },
];
