import type { HeldOut } from '../../contracts/models.ts';
import { isAamPreset } from '../../core/models/aam/presets.ts';
import { InputError } from '../../core/errors.ts';
import type { Model } from '../../core/models/interface/model.ts';
import type { Skipped } from '../../core/records/frame.ts';
import type { Handler } from '../job-context.ts';
import { writeModel } from '../models/model-store.ts';
import { refuseSdmOptions, trainAam } from '../training/train-aam.ts';
import { trainSingleView, trainMultiView } from '../training/train-multiview.ts';
import { readLabelledImages } from '../training/training-labels.ts';

export const train: Handler<'train'> = async (params, context) => {
  const { source } = params;
  const skipped: Skipped[] = [];
  const make = async (): Promise<{ model: Model; heldOut: HeldOut }> => {
    const { preset } = params.options;
    if (isAamPreset(preset) && params.options.views)
      throw new InputError('An appearance model has its own three views. Leave out --views.');
    if (isAamPreset(preset)) refuseSdmOptions(params);
    const { heldOut, ...labelled } = await readLabelledImages(params, context, skipped);
    if (isAamPreset(preset))
      return { model: await trainAam(labelled, params, preset, context, skipped), heldOut };
    const options = { ...params.options, preset };
    const trainer = options.views ? trainMultiView : trainSingleView;
    return { model: await trainer(labelled, options, context, skipped, source), heldOut };
  };
  const { model, heldOut } = await writeModel(params.out, make, params.overwrite);
  return { card: model.card, heldOut, skipped };
};
