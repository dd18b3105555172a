import { z } from 'zod';
import { id, name } from '../../../contracts/library.ts';
import type {
  CanonicalImageData,
  InspectionQuery,
  Inspections,
} from '../../../core/models/interface/inspection.ts';
import { procedure, router, modelProcedure, type Context } from '../../api/procedures.ts';
import { stampedMedia } from '../../store/frames.ts';
import { unpackFaces } from '../../store/stored-faces.ts';
import { existingModelSource } from '../models/models.ts';
import { checkedFrame } from '../sources/sources.ts';

const index = z.int().min(0);
const fit = z.object({
  frameId: id,
  model: name,
  face: index.default(0),
  repeats: z.int().min(1).max(64).optional(),
});

async function runInspection<Asked extends InspectionQuery>(
  { library, interactiveWorker }: Context,
  { frameId, model, face, repeats }: z.infer<typeof fit>,
  question: Asked,
  signal: AbortSignal | undefined,
): Promise<Inspections[Asked['kind']] | null> {
  const frame = await checkedFrame(library, frameId);
  const params = {
    ...stampedMedia(frame),
    model: existingModelSource(library, model),
    // A model's predictions never serve as ground truth.
    faces: frame.status === 'predicted' ? [] : unpackFaces(frame.faces),
    face,
    repeats,
    question,
  };
  return (await interactiveWorker.run('inspect', params, { signal })) as Inspections[Asked['kind']] | null;
}

export type EncodedPlate = Omit<CanonicalImageData, 'pixels'> & { base64: string };

function encoded<Shown extends { image: CanonicalImageData }>({
  image: { pixels, ...placement },
  ...rest
}: Shown): Omit<Shown, 'image'> & { image: EncodedPlate } {
  return { ...rest, image: { ...placement, base64: Buffer.from(pixels).toString('base64') } };
}

/** Each procedure answers null for a frame with no face. */
export const inspect = router({
  trace: procedure.input(fit).query(async ({ ctx, input, signal }) => {
    const trace = await runInspection(ctx, input, { kind: 'trace' }, signal);
    return trace && { ...trace, steps: trace.steps.map(encoded) };
  }),
  patch: procedure
    .input(fit.extend({ step: index, point: index }))
    .query(({ ctx, input: { step, point, ...input }, signal }) =>
      runInspection(ctx, input, { kind: 'patch', step, point }, signal),
    ),
  procrustes: procedure
    .input(fit.extend({ step: index, thesisTen: z.boolean() }))
    .query(async ({ ctx, input: { step, thesisTen, ...input }, signal }) => {
      const seen = await runInspection(ctx, input, { kind: 'procrustes', step, thesisTen }, signal);
      return seen && { ...seen, before: encoded(seen.before), after: encoded(seen.after) };
    }),
});

export const appearance = router({
  show: modelProcedure.query(({ ctx: { library, interactiveWorker }, input, signal }) =>
    interactiveWorker.run('showAppearance', { model: existingModelSource(library, input.model) }, { signal }),
  ),
});
