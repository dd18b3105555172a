import { hash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { ScannedFrame } from '../../../contracts/import.ts';
import type { FrameSource } from '../../../contracts/job.ts';
import type { AdaptedFrame, AdaptParams } from '../../../contracts/models.ts';
import type { Jobs } from '../../../contracts/protocol.ts';
import {
  shareOf,
  type PersonalisedFiles,
  type PersonalisedShare,
  type Shard,
} from '../../../contracts/shards.ts';
import { InputError } from '../../../core/errors.ts';
import type { Skipped } from '../../../core/records/frame.ts';
import { checkOutputFile, removeOutputFile, writeWholeFile } from '../../../files/output-file.ts';
import { onAllCores } from '../../jobs/all-cores.ts';
import { runJob, type JobHooks } from '../../jobs/worker-process.ts';

type Settings = Pick<AdaptParams, 'model' | 'teacher' | 'options' | 'images' | 'boxes'>;
type Watcher = Pick<JobHooks<never, never>, 'signal' | 'onProgress'>;

/** The .json beside a model. It is written before the model too, so that a run that was cut short knows its own files. */
interface AdaptationRecord {
  subject: string;
  /** Of the base model's card, the settings, the files and their labels. */
  digest: string;
  /** Null until the subject is done. */
  frames: AdaptedFrame[] | null;
}

/** Subjects of one name in two folders are two people. */
async function subjectsIn(
  { paths, options }: FrameSource & { kind: 'paths' },
  report: { withoutSubject: number; skipped: Skipped[] },
  watcher: Watcher,
): Promise<[string, ScannedFrame[]][]> {
  const subjects = new Map<string, ScannedFrame[]>();
  for (const path of paths) {
    const prefix = paths.length > 1 ? `${basename(path)} ` : '';
    const own = new Map<string, ScannedFrame[]>();
    const onRows = (rows: Jobs['scan']['row'][]): void => {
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
  return [...subjects];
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
    const account = JSON.parse(readFileSync(path, 'utf8')) as AdaptationRecord;
    if (typeof account.digest === 'string') return account;
  } catch {
    // It is refused below, as any other JSON is.
  }
  throw new InputError(`${path} is not the account of a personal model. Choose another folder.`);
}

function writeRecord(path: string, account: AdaptationRecord): Promise<void> {
  const text = `${JSON.stringify(account, null, 2)}\n`;
  return writeWholeFile(path, { overwrite: true }, async (file) => file.write(text));
}

/** Writes a model for each subject into a folder, passing over those that an equal run has finished. */
export async function personaliseFiles(
  source: FrameSource & { kind: 'paths' },
  settings: Settings,
  { out, overwrite, shard = { index: 1, count: 1 } }: { out: string; overwrite: boolean; shard?: Shard },
  watcher: Watcher,
): Promise<Omit<PersonalisedShare, 'command' | 'options'>> {
  const report: PersonalisedFiles = { subjects: [], kept: 0, withoutSubject: 0, skipped: [] };
  const card = await runJob('describeModel', { model: settings.model });
  const subjects = await subjectsIn(source, report, watcher);
  if (subjects.length === 0)
    throw new InputError(
      `No subjects in ${source.paths.join(', ')}. Give each a folder, or name them with --pattern.`,
    );
  const skipped = report.skipped.splice(0);
  const stems = fileStems(subjects.map(([subject]) => subject));
  const contents = subjects.map(([, frames]) =>
    frames.map(({ name, media, checksum, faces }) => [name, media.frame, checksum, faces]),
  );
  const { start, end } = shareOf(shard, subjects.length);
  const plans = subjects.slice(start, end).map(([subject, frames], place) => {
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
    return { subject, frames, model, json, digest, done };
  });
  report.kept = plans.filter(({ done }) => done).length;

  const outcomes = await onAllCores('Subjects', plans, watcher, async (plan, worker) => {
    const { subject, frames, model, json, digest } = plan;
    let adapted = plan.done;
    try {
      if (!adapted) {
        await writeRecord(json, { subject, digest, frames: null });
        const params = { ...settings, source: { kind: 'input' as const, total: frames.length }, out: model };
        const made = await worker.run(
          'adapt',
          { ...params, difference: true, overwrite: true },
          { signal: watcher.signal, input: [frames] },
        );
        adapted = made.frames;
        await writeRecord(json, { subject, digest, frames: adapted });
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (!existsSync(model)) removeOutputFile(json);
      report.skipped.push({ file: `subject ${subject}`, reason: error.message });
      return [];
    }
    const used = adapted.filter((frame) => frame.used).length;
    return [{ subject, model, used, refused: adapted.length - used }];
  });
  report.subjects = outcomes.flat();
  const digest = hash(
    'sha256',
    JSON.stringify([stems, contents.map((files) => hash('sha256', JSON.stringify(files)))]),
  );
  return { digest, total: subjects.length, skipped, done: report };
}
