import { hash } from 'node:crypto';
import { existsSync, globSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { labelledFramesIn } from '../scripts/data-sets.ts';
import { trainOptions } from '../src/contracts/models.ts';
import type { SdmModel } from '../src/core/models/sdm/fit/model.ts';
import type { Frame, GreyImage } from '../src/core/records/frame.ts';
import { muct76 } from '../src/core/shapes/face-schemes.ts';
import { span } from '../src/core/shapes/scheme.ts';
import type { Shape } from '../src/core/shapes/shape.ts';
import { readGrey } from '../src/formats/media/read-media.ts';
import { runJob } from '../src/main/jobs/worker-process.ts';
import { openModel } from '../src/worker/models/model-store.ts';
import { nmeOf } from './nme.ts';

const ROOT = join(import.meta.dirname, '..');
const INNER_POINTS = span(15, 75);
/** By a subject's place in the order of names, modulo 6. */
const PARTS = { training: [1, 2, 4, 5], tuning: [0], reporting: [3] };

export interface MuctFace {
  name: string;
  image: GreyImage;
  label: Shape;
}

async function subjectsOf(faces: string, part: keyof typeof PARTS): Promise<Frame[][]> {
  const frames = await labelledFramesIn(join(faces, 'muct'));
  const subjects = [...Map.groupBy(frames, ({ subject }) => subject).values()];
  return subjects.filter((_, index) => PARTS[part].includes(index % 6));
}

/** The decoded images of subjects that `muctModel` never sees. */
export async function unseenSubjects(faces: string, part: 'tuning' | 'reporting'): Promise<MuctFace[][]> {
  const read = async ({ name, media, faces: [face] }: Frame): Promise<MuctFace> => ({
    name,
    image: await readGrey(media),
    label: face!.landmarks!.points,
  });
  return Promise.all((await subjectsOf(faces, part)).map((frames) => Promise.all(frames.map(read))));
}

/** Trained on two thirds of the subjects. It is kept until the code that trains it changes. */
export async function muctModel(faces: string, preset: string): Promise<SdmModel> {
  const sources = globSync(join(ROOT, 'src/core/{features,networks,models/sdm/*}/*.ts')).sort();
  const digest = hash('sha1', sources.map((path) => readFileSync(path, 'utf8')).join()).slice(0, 8);
  const folder = join(ROOT, '.cache', 'muct');
  const out = join(folder, `${preset}-${digest}.model`);
  if (!existsSync(out)) {
    mkdirSync(folder, { recursive: true });
    const frames = (await subjectsOf(faces, 'training')).flat();
    const source = { kind: 'input' as const, total: frames.length };
    await runJob(
      'train',
      { source, options: trainOptions.parse({ preset, base: 'none' }), out },
      { input: [frames] },
    );
  }
  return openModel(out) as SdmModel;
}

/** NME over all points but the jaw's. It is NaN for a label that lacks an eye corner. */
export function innerError(label: Shape, fit: Shape): number {
  return nmeOf(label, fit, muct76, INNER_POINTS);
}
