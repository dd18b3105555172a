import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Command } from 'commander';
import { experimentOptions, type ExperimentOutcome } from '../../../contracts/experiment.ts';
import { DEFAULT_MODEL, adaptMethods } from '../../../contracts/models.ts';
import { InputError } from '../../../core/errors.ts';
import { experimentReport } from '../../../core/experiment/experiment-report.ts';
import type { ExperimentRecord, ExperimentSettings } from '../../../core/experiment/result.ts';
import { footnotes, type Report } from '../../../core/report/report.ts';
import { absolute, choice, integer } from '../../cli/arguments.ts';
import {
  addOpiumOptions,
  imageCommand,
  onSelection,
  type ModelOptions,
  type OpenSelection,
} from '../../cli/model-command.ts';
import { runJobWithProgress } from '../../cli/progress.ts';
import {
  addReportOptions,
  factLines,
  tableLines,
  writeReport,
  type ReportFlags,
} from '../../cli/report-lines.ts';
import { runTask } from '../../cli/run-task.ts';
import { includeSeenOption } from '../../cli/score-lines.ts';
import { experimentById } from './service.ts';

interface Flags extends ModelOptions, ReportFlags {
  model: string;
  teacher?: string;
}

type Run = Pick<ExperimentRecord, 'data' | 'chosen' | 'model' | 'result'> &
  Pick<ExperimentOutcome, 'skipped' | 'withoutBox'>;

export function registerExperiment(program: Command): void {
  const command = imageCommand(
    program,
    'experiment <inputs...>',
    'Measure how the error depends on the number of images adapted on (τ) and of repeats (J).',
  )
    .option('--model <model>', 'The file or name of the model to start from.', DEFAULT_MODEL)
    .option(
      '--method <method>',
      `The adaptation method: ${adaptMethods.join(', ')} (default: opium-light).`,
      choice(adaptMethods),
    )
    .option(
      '--no-labels',
      'Have the method auto learn without the labels, which are then only used for scoring.',
    )
    .option('--teacher <model>', 'With --no-labels, a stronger model that labels the images.')
    .option('--frames <n>', 'How many frames to sample from each sequence (default: 32).', integer)
    .option('--max-images <τ>', 'The largest τ to try (default: 64).', integer)
    .option('--seed <n>', 'The seed of the sample (default: 1).', integer)
    .option(
      '--boxes <csv>',
      'Start from these boxes (file,x,y,width,height) in place of the detector.',
      absolute,
    )
    .option(...includeSeenOption);
  addOpiumOptions(addReportOptions(command)).action(experiment);
}

function reportLines(report: Report): string[] {
  const { title, facts, tables } = report;
  return [
    title,
    ...factLines(facts),
    '',
    ...tables.flatMap(tableLines),
    '* marks the best of each column.',
    ...footnotes(report),
  ];
}

/** In a library it is a job that the studio sees, and its result is kept there. */
async function run(
  { source, within }: OpenSelection,
  inputs: string[],
  { model, teacher, boxes }: Flags,
  options: ExperimentSettings,
): Promise<Run> {
  const settings = { model, teacher, options, boxes };
  if (!within) {
    const { skipped, withoutBox, ...result } = await runJobWithProgress('experiment', {
      source,
      ...settings,
    });
    const data = inputs.map((input) => basename(absolute(input)));
    return { data, model: basename(model), result, skipped, withoutBox };
  }
  const { library, filter } = within;
  const { experimentId, skipped, withoutBox } = await runTask(library, 'experiment', { filter, ...settings });
  const { data, chosen, result } = experimentById(library, experimentId);
  return { data, chosen, model, result, skipped, withoutBox };
}

function experiment(inputs: string[], flags: Flags): Promise<void> {
  const options = experimentOptions.parse(flags);
  const { out, overwrite, boxes } = flags;
  // This is checked now, and not after minutes of work.
  if (out && !overwrite && existsSync(join(out, 'report.html')))
    throw new InputError(`${out} already holds a report. Choose another folder, or add --overwrite.`);
  return onSelection(inputs, flags, {}, async (selection) => {
    const { result, ...about } = await run(selection, inputs, flags, options);
    const report = experimentReport({
      ...about,
      teacher: flags.teacher && basename(flags.teacher),
      boxes,
      options,
      result,
    });
    const { files, lines } = await writeReport(flags, () => report);
    return {
      data: { ...about, options, ...result, notes: report.notes, files },
      lines: [...reportLines(report), ...lines],
    };
  });
}
