import { hash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { ScannedFrame, ScanRow } from '../../../contracts/import.ts';
import type { FrameSource } from '../../../contracts/job.ts';
import type { AdaptedFrame, AdaptParams } from '../../../contracts/models.ts';
import { shareOf, type PersonalisedShare, type Shard } from '../../../contracts/shards.ts';
import { InputError } from '../../../core/errors.ts';
import type { Skipped } from '../../../core/records/frame.ts';
import { checkOutputFile, removeOutputFile, writeWholeFile } from '../../../files/output-file.ts';
import type { ProgressWatcher } from '../../jobs/task-context.ts';
import { runJob, type HooksOf } from '../../jobs/worker-process.ts';
import { personaliseAll } from './personalise-all.ts';

export type AdaptSettings = Pick<AdaptParams, 'model' | 'teacher' | 'options' | 'images' | 'boxes'>;

/** The .json beside a model. It is written before the model too, so that a run that was cut short knows its own files. */
interface AdaptationRecord {
  subject: string;
  /** A digest of the base model's card, the settings, the files and their labels. */
  digest: string;
  /** Null until the subject is done. */
  frames: AdaptedFrame[] | null;
}

interface ModelPlan {
  name: string;
  frames: ScannedFrame[];
  /** The paths of the model and of its record. */
  model: string;
  json: string;
  digest: string;
  /** What an earlier run with the same digest recorded, if it finished this subject. */
  done: AdaptedFrame[] | null;
}

/** Subjects of the same name in two input folders are two people. */
async function scanSubjects(
  { paths, options }: FrameSource & { kind: 'paths' },
  watcher: ProgressWatcher,
): Promise<{ subjects: [string, ScannedFrame[]][]; withoutSubject: number; skipped: Skipped[] }> {
  const report = { withoutSubject: 0, skipped: [] as Skipped[] };
  const subjects = new Map<string, ScannedFrame[]>();
  for (const path of paths) {
    const prefix = paths.length > 1 ? `${basename(path)} ` : '';
    const own = new Map<string, ScannedFrame[]>();
    const onRows = (rows: ScanRow[]): void => {
      for (const row of rows) {
        if ('skipped' in row) report.skipped.push(row.skipped);
        else if (row.frame.subject === undefined) report.withoutSubject++;
        else if (!own.get(row.frame.subject)?.push(row.frame)) own.set(row.frame.subject, [row.frame]);
      }
    };
    await runJob('scan', { path, options }, { ...watcher, onRows });
    for (const [subject, frames] of own) {
      if (subjects.has(prefix + subject)) throw new InputError(`Two inputs are called ${basename(path)}.`);
      subjects.set(prefix + subject, frames);
    }
  }
  return { ...report, subjects: [...subjects] };
}

/** Names that are not safe on every system, or that differ only in case, get a digest that keeps them apart. */
function fileStems(subjects: readonly string[]): string[] {
  const alike = Map.groupBy(subjects, (subject) => subject.toLowerCase());
  return subjects.map((subject) => {
    const safe = subject.replaceAll(/[^\p{L}\p{N} _-]/gu, '_').slice(0, 60);
    const plain = safe === subject && alike.get(subject.toLowerCase())!.length === 1;
    return plain ? `subject-${safe}` : `subject-${safe}-${hash('sha1', subject).slice(0, 8)}`;
  });
}

function readRecord(path: string): AdaptationRecord | undefined {
  if (!existsSync(path)) return undefined;
  try {
    const record = JSON.parse(readFileSync(path, 'utf8')) as AdaptationRecord;
    if (typeof record.digest === 'string') return record;
  } catch {
    // It is refused below, as any other JSON is.
  }
  throw new InputError(`${path} is not the record of a personal model. Choose another folder.`);
}

async function writeModel(
  { name: subject, frames, model, json, digest }: ModelPlan,
  settings: AdaptSettings,
  hooks: HooksOf<'adapt'>,
): Promise<AdaptedFrame[]> {
  const record = (adapted: AdaptedFrame[] | null): Promise<void> => {
    const text = `${JSON.stringify({ subject, digest, frames: adapted }, null, 2)}\n`;
    return writeWholeFile(json, { overwrite: true }, async (file) => file.write(text));
  };
  const source = { kind: 'input', total: frames.length } as const;
  const params = { ...settings, source, out: model, difference: true, overwrite: true };
  try {
    await record(null);
    const made = await runJob('adapt', params, { ...hooks, input: [frames] });
    await record(made.frames);
    return made.frames;
  } catch (error) {
    if (error instanceof InputError && !existsSync(model)) removeOutputFile(json);
    throw error;
  }
}

/** Writes a model for each subject into a folder. Subjects that a run with the same digest has finished are skipped. */
export async function personaliseFiles(
  source: FrameSource & { kind: 'paths' },
  settings: AdaptSettings,
  { out, overwrite, shard = { index: 1, count: 1 } }: { out: string; overwrite: boolean; shard?: Shard },
  watcher: ProgressWatcher,
): Promise<Omit<PersonalisedShare, 'command' | 'options'>> {
  const card = await runJob('describeModel', { model: settings.model });
  const { subjects, withoutSubject, skipped } = await scanSubjects(source, watcher);
  if (subjects.length === 0)
    throw new InputError(
      `No subjects in ${source.paths.join(', ')}. Give each a folder, or name them with --pattern.`,
    );

  const stems = fileStems(subjects.map(([subject]) => subject));
  const contents = subjects.map(([, frames]) =>
    frames.map(({ name, media, checksum, faces }) => [name, media.frame, checksum, faces]),
  );
  const { start, end } = shareOf(shard, subjects.length);
  const plans = subjects.slice(start, end).map(([subject, frames], place): ModelPlan => {
    const [stem, files] = [stems[start + place]!, contents[start + place]];
    const [model, json] = [join(out, `${stem}.model`), join(out, `${stem}.json`)];
    const digest = hash('sha256', JSON.stringify([card, { ...settings, model: undefined }, files]));
    const earlier = readRecord(json);
    const isSame = earlier?.digest === digest;
    if (earlier && !isSame && existsSync(model) && !overwrite)
      throw new InputError(
        `${model} was made from other images or settings. Choose another folder, or add --overwrite.`,
      );
    const done = isSame && existsSync(model) ? earlier.frames : null;
    if (!done) checkOutputFile(model, { overwrite: overwrite || isSame, model: true });
    return { name: subject, frames, model, json, digest, done };
  });
  const done = await personaliseAll(plans, watcher, async (plan, worker) => {
    const frames = plan.done ?? (await writeModel(plan, settings, { worker, signal: watcher.signal }));
    const used = frames.filter((frame) => frame.used).length;
    return { model: plan.model, used, refused: frames.length - used };
  });
  const kept = plans.filter((plan) => plan.done).length;
  const digest = hash(
    'sha256',
    JSON.stringify([stems, contents.map((files) => hash('sha256', JSON.stringify(files)))]),
  );
  return {
    digest,
    total: subjects.length,
    skipped,
    done: { subjects: done.subjects, kept, withoutSubject, skipped: done.skipped },
  };
}
