import type { Command } from 'commander';
import { adaptOptions } from '../../../contracts/models.ts';
import { personaliseAllRequest, type SubjectOutcome } from '../../../contracts/personalise.ts';
import type { PersonalisedFiles } from '../../../contracts/shards.ts';
import { InputError } from '../../../core/errors.ts';
import { plural } from '../../../core/wording.ts';
import { absolute } from '../../cli/arguments.ts';
import { modelCommand, onSelection, type ModelOptions, type Outcome } from '../../cli/model-command.ts';
import { table } from '../../cli/output.ts';
import { withProgress } from '../../cli/progress.ts';
import { runTask } from '../../cli/run-task.ts';
import { addShardOption, runShard, type ShardFlags } from '../shards/shard-option.ts';
import { addAdaptOptions } from './adapt-command.ts';
import { requireAdapted } from './personalise-all.ts';
import { personaliseFiles } from './personalise-files.ts';

interface Flags extends ModelOptions, ShardFlags {
  model: string;
  teacher?: string;
  images?: number;
  compare?: boolean;
}

export function registerPersonaliseAllCommand(program: Command): void {
  const command = addAdaptOptions(
    modelCommand(
      program,
      'personalise-all <inputs...>',
      "Adapt a model to every subject, using all of the processor's cores.",
    ),
  )
    .option(
      '--out <dir>',
      'Without --library, write the models into this folder. Run the command again to resume.',
      absolute,
    )
    .option('--overwrite', 'Replace models in that folder that were made from other images or settings.')
    .option(
      '--compare',
      'With --library, also make one run of the base model and one of the personal models.',
    );
  addShardOption(command).action(personalise);
}

function summary({
  subjects,
  withoutSubject,
}: {
  subjects: SubjectOutcome[];
  withoutSubject: number;
}): string[] {
  return [
    ...table(
      subjects.map(({ subject, model, used, refused }) => ({ subject, used, refused, model })),
      '',
    ),
    ...(withoutSubject ? [`Left out ${plural(withoutSubject, 'frame')} without a subject.`] : []),
  ];
}

function personalise(inputs: string[], flags: Flags): Promise<void> {
  const { model, teacher, boxes, out, overwrite = false, compare, shard } = flags;
  const settings = { model, teacher, boxes, options: adaptOptions.parse(flags), images: flags.images };
  personaliseAllRequest.pick({ images: true }).parse(settings);
  return onSelection(inputs, flags, {}, async ({ source, within }) => {
    if (within) {
      if (out)
        throw new InputError('A library keeps its personal models; "models export" writes one to a file.');
      const data = await runTask(within.library, 'personaliseAll', {
        ...settings,
        filter: within.filter,
        compare,
      });
      const next = data.runIds ? [`Score them with "lineament compare ${data.runIds.join(' ')}".`] : [];
      const made = `Made ${plural(data.made, 'personal model')}; "lineament models frames MODEL" says which frames each used.`;
      return { data: { ...data }, lines: [...summary(data), made, ...next] };
    }
    if (compare) throw new InputError('--compare makes runs, so it needs --library.');
    if (!out || source.kind !== 'paths') throw new InputError('Say where the models go, with --out.');
    const share = await withProgress((watch) =>
      personaliseFiles(source, settings, { out, overwrite, shard }, watch),
    );
    if (!shard)
      return personalisedOutcome({ ...share.done, skipped: [...share.skipped, ...share.done.skipped] }, out);
    const models = [model, teacher ?? []].flat().map((name) => ({ name, file: name }));
    const options = { ...settings.options, images: settings.images };
    // The record is replaced, since running again is how this command resumes.
    return runShard(
      source,
      { command: 'personalise-all', models, boxes, options, ...share },
      { ...flags, overwrite: true },
    );
  });
}

export function personalisedOutcome(data: PersonalisedFiles, out: string): Outcome {
  requireAdapted(data);
  const made = `${out} holds ${plural(data.subjects.length, 'personal model')}, ${data.kept} from an earlier run.`;
  return {
    data: { ...data },
    lines: [
      ...summary(data),
      made,
      'The .json beside each says which frames it used, and why it refused others.',
    ],
  };
}
