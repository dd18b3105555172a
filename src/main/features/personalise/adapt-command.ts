import type { Command } from 'commander';
import { adaptMethods, adaptOptions, type AdaptedFrame } from '../../../contracts/models.ts';
import { InputError } from '../../../core/errors.ts';
import { plural } from '../../../core/wording.ts';
import { choice, integer } from '../../cli/arguments.ts';
import {
  addModelDestination,
  addOpiumOptions,
  makeModel,
  METHODS_HELP,
  modelCommand,
  onSelection,
  type ModelDestination,
  type ModelOptions,
} from '../../cli/model-command.ts';
import { withProgress } from '../../cli/progress.ts';
import { runTask } from '../../cli/run-task.ts';
import { runJob } from '../../jobs/worker-process.ts';
import { countBySubject } from '../../store/selection.ts';

interface Flags extends ModelOptions, ModelDestination {
  model: string;
  images?: number;
  teacher?: string;
}

export function registerAdaptCommand(program: Command): void {
  const command = addModelDestination(
    modelCommand(program, 'adapt <inputs...>', 'Adapt a model to the images of one subject.'),
  );
  addAdaptOptions(command).action(adapt);
}

function adapt(inputs: string[], flags: Flags): Promise<void> {
  const options = adaptOptions.parse(flags);
  const { boxes, images, model, teacher } = flags;
  if (images !== undefined && images < 1) throw new InputError('--images must be 1 or more.');
  return onSelection(inputs, flags, {}, async (selection) => {
    const { source, input } = selection;
    let refused: AdaptedFrame[] = [];
    const made = await makeModel(selection, flags, {
      toFile: (out, overwrite) =>
        withProgress((watch) =>
          runJob(
            'adapt',
            {
              source,
              boxes,
              model: selection.model(model),
              teacher: teacher && selection.model(teacher),
              options,
              images,
              out,
              overwrite,
              terms: selection.terms(),
            },
            { ...watch, input },
          ),
        ).then((adapted) => {
          refused = adapted.frames.filter(({ used }) => !used);
          return adapted;
        }),
      inLibrary({ library, filter }, name) {
        const [subjectId, ...others] = countBySubject(library, filter).keys();
        if (!subjectId || others.length > 0) throw new InputError('Name one subject with --subject.');
        return runTask(library, 'adapt', {
          name,
          subjectId,
          filter,
          model,
          teacher,
          options,
          images,
          boxes,
        });
      },
    });
    const learnt = plural(made.card.adaptations.at(-1)!.images.length, 'image');
    return {
      data: { ...made, refused },
      lines: [
        ...refused.map(({ file, reason }) => `Refused ${file}: ${reason}`),
        `Adapted ${model} on ${learnt} by ${options.method}, as ${made.model}.`,
      ],
    };
  });
}

/** The options that `adapt` and `personalise-all` share. */
export function addAdaptOptions(command: Command): Command {
  command
    .option('--model <model>', 'Start from this model, given as a file or a name.', 'face68')
    .option('--method <method>', `${METHODS_HELP} (default: auto)`, choice(adaptMethods))
    .option('--no-labels', 'Treat every image as unlabelled.')
    .option('--teacher <model>', 'Label the unlabelled images with this stronger model.')
    .option('--images <τ>', "Adapt on this many of a subject's images. (default: all)", integer)
    .option('--seed <n>', 'Set the random seed that draws the images. (default: 1)', integer);
  return addOpiumOptions(command);
}
