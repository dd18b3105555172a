import type { Command } from 'commander';
import { DEFAULT_MODEL } from '../../../contracts/models.ts';
import {
  auditOptions,
  nextOptions,
  type AuditResult,
  type Listed,
  type NextResult,
  type Suspect,
} from '../../../contracts/review.ts';
import { plural } from '../../../core/wording.ts';
import { absolute, integer } from '../../cli/arguments.ts';
import { imageCommand, onSelection, type ModelOptions, type OpenSelection } from '../../cli/model-command.ts';
import { percent, table } from '../../cli/output.ts';
import { runJobWithProgress } from '../../cli/progress.ts';
import { runTask } from '../../cli/run-task.ts';
import { frameSummary } from '../../store/frames.ts';
import type { Library } from '../../store/library.ts';
import { suspectsAmong } from './suspects.ts';

/** Without `--top`, the terminal gets this many suspects. */
const SHOWN = 50;

interface AuditFlags extends ModelOptions {
  model: string;
  top?: number;
  out?: string;
  overwrite?: boolean;
}

type Audit = AuditResult & { dismissed: number; worst: Suspect[] };

interface NextFlags extends ModelOptions {
  model: string;
  count?: number;
  each?: boolean;
}

function reviewCommand(program: Command, usage: string, description: string): Command {
  return imageCommand(program, usage, description).option(
    '--model <model>',
    'Use this model, given as a file or a name.',
    DEFAULT_MODEL,
  );
}

export function registerReviewCommands(program: Command): void {
  reviewCommand(program, 'audit <inputs...>', 'Rank the labels that are likely to be wrong.')
    .option('--top <count>', 'List this many of the worst labels, whether or not they are suspect.', integer)
    .option('--out <file.csv>', 'Write the list to this file.', absolute)
    .option('--overwrite', 'Replace the file if it exists.')
    .action(audit);
  reviewCommand(program, 'next <inputs...>', 'Suggest the frames whose correction will help most.')
    .option('--count <count>', 'Suggest this many frames. (default: 8)', integer)
    .option('--each', 'Suggest that many frames for each subject.')
    .option('--ignore-labels', 'Choose as if no frame had a label yet.')
    .action(next);
}

function title({ file, frame }: Listed): string {
  return frame ? `${file} #${frame}` : file;
}

/** A library's reports hold only frame ids, so this adds the names. */
function named<Row extends { id?: number }>(
  library: Library,
  rows: Row[],
): (Row & Listed & { subject?: string })[] {
  return rows.map((row) => {
    const { dataset, name, entry, videoFrame, subject } = frameSummary(library, row.id!);
    const file = [dataset, name, entry].filter(Boolean).join('/');
    return {
      file,
      frame: videoFrame === null ? undefined : videoFrame + 1,
      subject: subject ?? undefined,
      ...row,
    };
  });
}

function audit(inputs: string[], flags: AuditFlags): Promise<void> {
  const { model, top, out, overwrite } = flags;
  const options = auditOptions.parse({ top, out: out && { path: out, overwrite } });
  const run = async ({ source, input, within, model: modelFile }: OpenSelection): Promise<Audit> => {
    if (within) {
      const report = await runTask(within.library, 'audit', { ...options, model, filter: within.filter });
      const worst = report.worst ?? suspectsAmong(within.library, within.filter);
      return { ...report, worst: named(within.library, worst) };
    }
    const worst: Suspect[] = [];
    const onRows = (rows: Suspect[]): void => void worst.push(...rows);
    const params = { ...options, source, model: modelFile(model) };
    const result = await runJobWithProgress('audit', params, { input, onRows });
    return { ...result, dismissed: 0, worst };
  };
  return onSelection(inputs, flags, {}, async (selection) => {
    const data = await run(selection);
    const { faces, suspects, unchecked, dismissed, worst } = data;
    const rows = worst.slice(0, top ?? SHOWN).map((suspect, i) => ({
      rank: i + 1,
      file: title(suspect) + (suspect.face > 0 ? `, face ${suspect.face}` : ''),
      score: suspect.score.toFixed(1),
      reason: suspect.reason,
    }));
    const notes = [
      `${plural(suspects, 'suspect')} among ${plural(faces, 'label')}.`,
      dismissed > 0 && `${dismissed} dismissed earlier.`,
      unchecked > 0 &&
        `${plural(unchecked, 'label')} could not be checked: the head is turned too far for the model, or too few labels have these points.`,
      out
        ? `Wrote ${out}.`
        : !top && suspects > rows.length && `Showing the worst ${rows.length}; --out writes them all.`,
    ];
    return {
      data: { ...data },
      lines: [rows.length > 0 && table(rows), notes.filter(Boolean).join(' ')],
    };
  });
}

function next(inputs: string[], flags: NextFlags): Promise<void> {
  const options = nextOptions.parse(flags);
  const { model } = flags;
  const run = async ({ source, input, within, model: modelFile }: OpenSelection): Promise<NextResult> => {
    if (!within) {
      const params = { ...options, source, model: modelFile(model) };
      return runJobWithProgress('nextFrames', params, { input });
    }
    const report = await runTask(within.library, 'nextFrames', { ...options, model, filter: within.filter });
    return { ...report, picks: named(within.library, report.picks) };
  };
  return onSelection(inputs, flags, {}, async (selection) => {
    const data = await run(selection);
    const rows = data.picks.map((pick, i) => ({
      rank: i + 1,
      file: title(pick),
      subject: pick.subject,
      'stands for': plural(pick.standsFor, 'frame'),
      'expected error': percent(pick.error),
    }));
    const faceless = data.faceless && `No face was found in ${plural(data.faceless, 'frame')}.`;
    return { data: { ...data }, lines: [table(rows), faceless] };
  });
}
