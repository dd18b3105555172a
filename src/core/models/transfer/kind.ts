import type { Detector } from '../../detection/detector.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import type { ModelCard } from '../../records/model-card.ts';
import type { Personal } from '../interface/adaptation.ts';
import type { Capability, Model, ModelKind } from '../interface/model.ts';
import { sdmTraining } from '../sdm/kind.ts';
import { TransferFitter, TransferView, TransferViewFitter } from './fitter.ts';
import { transferSchema, type TransferModel, type TransferPersonal } from './model.ts';
import { TransferPersonaliser } from './personaliser.ts';
import { TransferPredictor } from './predictor.ts';

/** The registry's functions, through which a base of any kind is reached. */
interface Registry {
  capability<Name extends Capability>(this: void, card: ModelCard, name: Name): NonNullable<ModelKind[Name]>;
  parseModel(this: void, stored: unknown): Model | undefined;
  refined(this: void, model: Model): Model;
}

/** A model that holds a base model, and has learnt its own points from the base's fits. The base is always refined. */
export function transferKind({ capability, parseModel, refined }: Registry): ModelKind<TransferModel> {
  const of = <Name extends Capability>({ base }: TransferModel, name: Name): NonNullable<ModelKind[Name]> =>
    capability(base.card, name);
  const createFitter = (
    kernels: Kernels,
    detector: Detector,
    model: TransferModel,
    repeats = model.card.repeats,
  ): TransferViewFitter =>
    new TransferViewFitter(
      new TransferPredictor(kernels, model),
      of(model, 'confidence').createViewFitter(kernels, detector, refined(model.base), repeats),
    );
  const wrapped = ({ offsets }: TransferModel, personal: Personal): TransferPersonal[] =>
    personal.map((base) => ({ base, offsets }));
  const { accurate, fast } = sdmTraining.presets;
  return {
    name: 'transfer',
    title: 'A model that starts from a base',
    method: 'sdm',
    schema: transferSchema(parseModel),
    createFitter,
    train: {
      ...sdmTraining,
      presets: { accurate: accurate!, fast: fast! },
      options: ['base', 'repeats', 'boxes'],
      async train(labelled, options, host) {
        const { name, model } = host.openBase();
        const { createViewFitter } = capability(model.card, 'confidence');
        const { trainTransfer } = await import('./train-transfer.ts');
        const kernels = host.createKernels();
        const fitter = createViewFitter(kernels, host.createDetector(kernels), refined(model));
        return trainTransfer(labelled, options, host, { name, model, kernels, fitter });
      },
    },
    confidence: {
      createViewFitter: createFitter,
      createViews(kernels, model) {
        const predictor = new TransferPredictor(kernels, model);
        const views = of(model, 'confidence').createViews(kernels, refined(model.base));
        return views.map((view) => new TransferView(predictor, view));
      },
    },
    adapt: {
      personalOf: (model) => wrapped(model, of(model, 'adapt').personalOf(model.base)),
      withPersonal: (model, personal?: TransferPersonal[]) => ({
        ...model,
        base: of(model, 'adapt').withPersonal(
          model.base,
          personal?.map(({ base }) => base),
        ),
        offsets: personal?.[0]?.offsets,
      }),
      createPersonaliser: (kernels, model) =>
        new TransferPersonaliser(
          new TransferPredictor(kernels, model),
          of(model, 'adapt').createPersonaliser(kernels, refined(model.base)),
          of(model, 'confidence').createViews(kernels, refined(model.base)),
        ),
      createOnlineAdapter(kernels, detector, model, settings, repeats = model.card.repeats) {
        const base = of(model, 'adapt').createOnlineAdapter(
          kernels,
          detector,
          refined(model.base),
          settings,
          repeats,
        );
        const predictor = new TransferPredictor(kernels, model);
        return {
          fitter: new TransferFitter(predictor, base.fitter),
          personal: () => wrapped(model, base.personal()),
          learn: (image, face) => base.learn(image, { ...face, shape: predictor.roughBase(face.shape) }),
          reset: () => base.reset(),
        };
      },
    },
    refine: { enable: (model) => model, refusal: () => undefined, isOffered: () => false },
    inspect: {
      createInspector: (kernels, detector, model) =>
        of(model, 'inspect').createInspector(kernels, detector, refined(model.base)),
    },
  };
}
