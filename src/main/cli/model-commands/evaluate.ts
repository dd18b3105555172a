import type { Command } from 'commander';
import type { Evaluation } from '../../../contracts/model-jobs.ts';
import { runJob } from '../../jobs/worker-process.ts';
import { collecting } from '../arguments.ts';
import { seenLines } from '../seen-lines.ts';
import { plural } from '../output.ts';
import { withProgress } from '../progress.ts';
import { scoreLines } from '../score-lines.ts';
import type { OpenSelection } from '../selection.ts';
import {
  addOnlineOptions,
  fitOptionsOf,
  modelCommand,
  onSelection,
  type ModelOptions,
  type OnlineFlags,
} from './model-command.ts';

interface Flags extends ModelOptions, OnlineFlags {
  model?: string[];
}

export function registerEvaluate(program: Command): void {
  const command = modelCommand(program, 'evaluate <inputs...>', 'score models against labels').option(
    '--model <model>',
    'a model file or name; repeat to compare several (default: face68)',
    collecting(String),
  );
  addOnlineOptions(command).action(evaluate);
}

/** A library knows its models' training frames, which outlasts renaming and merging subjects. */
async function seenInLibrary({ within }: OpenSelection, model: string): Promise<string[]> {
  if (!within) return [];
  const services = await import('../services.ts');
  const { library, filter } = within;
  if (!services.hasModel(library, model)) return [];
  const { id } = await services.modelNamed(library, model);
  const { trainedOn } = services.seenSubjects(library, id, services.countBySubject(library, filter).keys());
  return trainedOn.map(({ name }) => name);
}

function evaluate(inputs: string[], flags: Flags): Promise<void> {
  const options = fitOptionsOf(flags);
  const names = flags.model ?? ['face68'];
  return onSelection(inputs, flags, { labelled: true }, async (selection) => {
    const { source, input } = selection;
    const models = names.map((name) => ({ name, file: selection.model(name) }));
    const evaluation = await withProgress((watch) =>
      runJob('evaluate', { source, boxes: flags.boxes, models, options }, { ...watch, input }),
    );
    const lines = scoreLines(
      'model',
      evaluation.results.map((scores) => ({ name: scores.model, scores })),
    );
    if (evaluation.adaptedOn)
      lines.push(`Not scored: ${plural(evaluation.adaptedOn, 'image')} that a model was adapted on.`);
    const seenSubjects: Evaluation['seenSubjects'] = [];
    for (const model of names) {
      const trainedOn = await seenInLibrary(selection, model);
      const byName = evaluation.seenSubjects.find((seen) => seen.model === model)?.subjects ?? [];
      const sameName = byName.filter((name) => !trainedOn.includes(name));
      const named = (subjects: string[]): { name: string }[] => subjects.map((name) => ({ name }));
      lines.push(...seenLines(model, { trainedOn: named(trainedOn), sameName: named(sameName) }));
      if (trainedOn.length + sameName.length > 0)
        seenSubjects.push({ model, subjects: [...trainedOn, ...sameName] });
    }
    return { data: { ...evaluation, seenSubjects }, lines };
  });
}
