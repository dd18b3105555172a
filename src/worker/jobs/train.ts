import type { HeldOut } from '../../contracts/model-jobs.ts';
import { isAamPreset } from '../../core/aam/presets.ts';
import { InputError } from '../../core/errors.ts';
import type { AnyModel } from '../../core/models/any-model.ts';
import type { Skipped } from '../../core/records/frame.ts';
import type { Handler } from '../job-context.ts';
import { writeModel } from '../models/model-store.ts';
import { refuseSdmOptions, trainAam } from '../training/train-aam.ts';
import { trainOneView, trainViews } from '../training/train-views.ts';
import { readLabelledImages } from '../training/training-labels.ts';

export const train: Handler<'train'> = async (params, context) => {
  const { source } = params;
  const skipped: Skipped[] = [];
  const make = async (): Promise<{ model: AnyModel; heldOut: HeldOut }> => {
    const { preset } = params.options;
    if (isAamPreset(preset) && params.options.views)
      throw new InputError('An appearance model has its own three views. Leave out --views.');
    if (isAamPreset(preset)) refuseSdmOptions(params);
    const { heldOut, ...labelled } = await readLabelledImages(params, context, skipped);
    if (isAamPreset(preset))
      return { model: await trainAam(labelled, params, preset, context, skipped), heldOut };
    const options = { ...params.options, preset };
    const trainer = options.views ? trainViews : trainOneView;
    return { model: await trainer(labelled, options, context, skipped, source), heldOut };
  };
  const { model, heldOut } = await writeModel(params.out, make, params.overwrite);
  return { card: model.card, heldOut, skipped };
};
