import type { HeldOut } from '../../contracts/models.ts';
import type { Model } from '../../core/models/interface/model.ts';
import { kindToTrain } from '../../core/models/registry.ts';
import type { Skipped } from '../../core/records/frame.ts';
import type { Handler } from '../job-context.ts';
import { writeModel } from '../models/model-store.ts';
import { trainingHost } from '../training/training-host.ts';
import { readLabelledImages } from '../training/training-labels.ts';

export const train: Handler<'train'> = async (params, context) => {
  const { source, options, boxes, baseFile } = params;
  const kind = kindToTrain({ ...options, boxes });
  const skipped: Skipped[] = [];
  const make = async (): Promise<{ model: Model; heldOut: HeldOut }> => {
    const { heldOut, ...labelled } = await readLabelledImages(params, context, skipped);
    const model = await kind.train.train(
      labelled,
      options,
      trainingHost(kind.name, source, context, skipped, { base: options.base, baseFile }),
    );
    return { model: { ...model, card: { ...model.card, kind: model.card.kind ?? kind.name } }, heldOut };
  };
  const { model, heldOut } = await writeModel(params.out, make, params.overwrite);
  return { card: model.card, heldOut, skipped };
};
