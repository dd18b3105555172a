import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Command } from 'commander';
import { experimentOptions, type ExperimentOutcome } from '../../../contracts/experiment.ts';
import { adaptMethods } from '../../../contracts/models.ts';
import { InputError } from '../../../core/errors.ts';
import { experimentReport } from '../../../core/experiment/experiment-report.ts';
import { footnotes, type Report } from '../../../core/report/report.ts';
import type { ExperimentRecord, ExperimentSettings } from '../../../core/experiment/result.ts';
import { runJob } from '../../jobs/worker-process.ts';
import { absolute, addScanOptions, choice, integer } from '../../cli/arguments.ts';
import { plural } from '../../cli/output.ts';
import { withProgress } from '../../cli/progress.ts';
import { tableLines } from '../../cli/report-lines.ts';
import { includeSeenOption } from '../../cli/score-lines.ts';
import { addSelectionOptions, type OpenSelection } from '../../cli/selection.ts';
import { addOpiumOptions, onSelection, type ModelOptions } from '../../cli/model-command.ts';

interface Flags extends ModelOptions {
  model: string;
  teacher?: string;
  out?: string;
  overwrite?: boolean;
}

type Run = Pick<ExperimentRecord, 'data' | 'chosen' | 'model' | 'result'> &
  Pick<ExperimentOutcome, 'skipped' | 'withoutBox'>;

export function registerExperiment(program: Command): void {
  const command = program
    .command('experiment <inputs...>')
    .description('measure adaptation: images adapted on (τ) against repeats (J)')
    .option('--model <model>', 'the model to start from: a file or a name', 'face68')
    .option('--method <method>', `${adaptMethods.join(', ')} (default: opium-light)`, choice(adaptMethods))
    .option('--no-labels', 'have auto learn without the labels, which then only score it')
    .option('--teacher <model>', 'with --no-labels: a stronger model, to label the images')
    .option('--frames <n>', 'frames drawn from each sequence (default: 32)', integer)
    .option('--max-images <τ>', 'the largest τ to try (default: 64)', integer)
    .option('--seed <n>', 'draws the frames (default: 1)', integer)
    .option(
      '--boxes <csv>',
      'start from these boxes (file,x,y,width,height), in place of the detector',
      absolute,
    )
    .option(...includeSeenOption)
    .option('--out <dir>', 'write the figures, the tables and report.html into this folder', absolute)
    .option('--overwrite', 'replace an earlier report there')
    .option('--json', 'print the result as JSON');
  addSelectionOptions(addScanOptions(addOpiumOptions(command))).action(experiment);
}

function reportLines(report: Report): string[] {
  const { title, facts, tables } = report;
  return [
    title,
    ...facts.map(([label, value]) => `${label}: ${value}`),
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
  if (!within) {
    const { skipped, withoutBox, ...result } = await withProgress((watch) =>
      runJob('experiment', { source, model, teacher, options, boxes }, watch),
    );
    const data = inputs.map((input) => basename(absolute(input)));
    return { data, model: basename(model), result, skipped, withoutBox };
  }
  const { library, filter } = within;
  const { runTask } = await import('../../cli/services.ts');
  const { experimentById } = await import('./service.ts');
  const { experimentId, skipped, withoutBox } = await runTask(library, 'experiment', {
    filter,
    model,
    teacher,
    options,
    boxes,
  });
  const { data, chosen, result } = experimentById(library, experimentId);
  return { data, chosen, model, result, skipped, withoutBox };
}

function experiment(inputs: string[], flags: Flags): Promise<void> {
  const options = experimentOptions.parse(flags);
  const { out, overwrite, boxes } = flags;
  // Said now, before minutes of work.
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
    const { files } = out ? await runJob('report', { report, out, overwrite }, {}) : { files: [] };
    const written = out ? [`Wrote ${plural(files.length, 'file')}; open ${join(out, 'report.html')}.`] : [];
    return {
      data: { ...about, options, ...result, notes: report.notes, files },
      lines: [...reportLines(report), ...written],
    };
  });
}
