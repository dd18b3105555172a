import type { Command } from 'commander';
import { namedSubjects } from '../../../core/wording.ts';
import { libraryCommand } from '../../cli/library-command.ts';
import { withProgress } from '../../cli/progress.ts';
import { requireFrames } from '../../store/frames.ts';
import { countBySubject } from '../../store/selection.ts';
import { modelNamed } from '../models/models.ts';
import { recognisePictures } from './picture-keys.ts';
import { seenSelection } from './seen-selection.ts';

const NAMED_SUBJECTS = 10;

export function registerSeenCommand(models: Command): void {
  libraryCommand(models, 'seen <model> [datasets...]')
    .description('Check that a model was not trained on these subjects. The exit code is 1 if it was.')
    .filters()
    .run(async ({ library, filter }, name: string, datasets: string[]) => {
      const model = await modelNamed(library, name);
      const selection = filter(datasets);
      const ids = requireFrames(library, selection);
      await withProgress((watch) => recognisePictures(library, [model.id], ids, watch));
      const seen = seenSelection(library, model, selection);
      if (seen.trainedOn.length + seen.frames > 0) process.exitCode = 1;
      const named = (subjects: { name: string }[]): string =>
        namedSubjects(
          subjects.map((subject) => subject.name),
          NAMED_SUBJECTS,
        );
      const learner = model.teacherId === null ? model.name : `${model.name}, or its teacher,`;
      const lines = [
        seen.trainedOn.length > 0 && `${learner} was trained on ${named(seen.trainedOn)} of these.`,
        seen.frames > 0 && `It was trained on ${seen.frames} of these very frames.`,
        seen.sameName.length > 0 &&
          `${learner} may have been trained on ${named(seen.sameName)} of these: other data had the same names.`,
      ].filter((line) => line !== false);
      const nothing = [
        `Found no sign that ${model.name} was trained on these frames or subjects.`,
        ...(countBySubject(library, selection).size ? [] : ['These frames name no subjects.']),
      ];
      return [seen, lines.length ? lines : nothing];
    });
}
