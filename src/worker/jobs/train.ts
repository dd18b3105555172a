import type { Skipped } from '../../core/records/frame.ts';
import type { Handler } from '../job-context.ts';
import { writeModel } from '../models/model-store.ts';
import { trainSdm } from '../models/train-sdm.ts';
import { readTrainingLabels } from '../models/training-labels.ts';

export const train: Handler<'train'> = async (params, context) => {
  const skipped: Skipped[] = [];
  const { model } = await writeModel(params.out, async () => {
    const labels = await readTrainingLabels(params, context, skipped);
    return { model: await trainSdm(labels, params.options, context, skipped, params.source) };
  });
  return { card: model.card, skipped };
};
