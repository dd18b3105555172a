import type { Command } from 'commander';
import { adaptMethods, type AdaptOptions } from '../../../contracts/models.ts';
import { InputError } from '../../../core/errors.ts';
import { absolute, choice, integer } from '../../cli/arguments.ts';
import { filteredCommand, onLibrary } from '../../cli/library-command.ts';
import { METHODS_HELP } from '../../cli/model-command.ts';
import { skippedLines } from '../../cli/output.ts';
import { runTask } from '../../cli/run-task.ts';
import { includeSeenOption } from '../../cli/score-lines.ts';
import { comparisonLines } from '../compare/lines.ts';
import { compare } from '../compare/service.ts';

interface PersonaliseOptions extends Pick<AdaptOptions, 'method' | 'seed' | 'repeats'> {
  model: string;
  images: number;
  name?: string;
  boxes?: string;
  includeSeen?: boolean;
}

export function registerPersonaliseCommand(program: Command): void {
  filteredCommand(
    program,
    'personalise [datasets...]',
    "Adapt a model on some of a subject's frames, and compare it with the base model on the rest.",
  )
    .requiredOption('--images <n>', 'Adapt on this many frames.', integer)
    .option('--model <name>', 'Start from this model.', 'face68')
    .option('--method <method>', METHODS_HELP, choice(adaptMethods), 'auto')
    .option('--name <name>', 'Give the personal model this name.')
    .option('--repeats <n>', "Run the model's stages this many times on each face.", integer)
    .option('--seed <n>', 'Set the random seed that draws the frames to adapt on.', integer, 1)
    .option('--boxes <csv>', 'Start from the face boxes in this table, in place of the detector.', absolute)
    .option(...includeSeenOption)
    .action(
      onLibrary<PersonaliseOptions, [string[]]>(async ({ library, options, filter }, names) => {
        const frames = filter(names);
        if (frames.subjectIds?.length !== 1) throw new InputError('Name one subject with --subject.');
        const { method, seed, repeats } = options;
        const request = {
          ...options,
          filter: frames,
          subjectId: frames.subjectIds[0]!,
          options: { method, seed, repeats },
        };
        const report = await runTask(library, 'personalise', request);
        const made = [
          `Made the model ${report.model.name}, and runs ${report.runIds.join(' and ')}.`,
          ...skippedLines(report),
        ];
        const comparison = await compare(library, {
          runIds: report.runIds,
          filter: {},
          includeSeen: options.includeSeen,
        }).catch((error: unknown) => {
          if (!(error instanceof InputError)) throw error;
          made.push(error.message);
        });
        return [{ ...report, comparison }, [...made, ...(comparison ? comparisonLines(comparison) : [])]];
      }),
    );
}
