import { z } from 'zod';
import { id, name } from '../../contracts/library.ts';
import type { Plate } from '../../core/inspection/canonical-image.ts';
import type { Inspections, Question } from '../../core/inspection/inspection.ts';
import { mediaOf } from '../library/frames.ts';
import { modelNamed, modelSource } from '../library/models.ts';
import { checkedFrame } from '../library/sources.ts';
import { unpackFaces } from '../library/stored-faces.ts';
import { procedure, router, type Context } from './procedures.ts';

const index = z.int().min(0);
const fit = z.object({
  frameId: id,
  model: name,
  face: index.default(0),
  repeats: z.int().min(1).max(64).optional(),
});

async function ask<Asked extends Question>(
  { library, quickLane }: Context,
  { frameId, model, face, repeats }: z.infer<typeof fit>,
  question: Asked,
  signal: AbortSignal | undefined,
): Promise<Inspections[Asked['kind']] | null> {
  const frame = await checkedFrame(library, frameId);
  const { name: known } = await modelNamed(library, model);
  const params = {
    media: mediaOf(frame),
    stamp: `${frame.bytes} ${frame.modified_ms}`,
    model: modelSource(library, known),
    // A model's own predictions are never what it is measured against.
    faces: frame.status === 'predicted' ? [] : unpackFaces(frame.faces),
    face,
    repeats,
    question,
  };
  return (await quickLane.run('inspect', params, { signal })) as Inspections[Asked['kind']] | null;
}

export type EncodedPlate = Omit<Plate, 'pixels'> & { base64: string };

function encoded<Shown extends { image: Plate }>({
  image: { pixels, ...placement },
  ...rest
}: Shown): Omit<Shown, 'image'> & { image: EncodedPlate } {
  return { ...rest, image: { ...placement, base64: Buffer.from(pixels).toString('base64') } };
}

/** Each answers null for a frame with no face. */
export const inspect = router({
  trace: procedure.input(fit).query(async ({ ctx, input, signal }) => {
    const trace = await ask(ctx, input, { kind: 'trace' }, signal);
    return trace && { ...trace, steps: trace.steps.map(encoded) };
  }),
  patch: procedure
    .input(fit.extend({ step: index, point: index }))
    .query(({ ctx, input: { step, point, ...input }, signal }) =>
      ask(ctx, input, { kind: 'patch', step, point }, signal),
    ),
  procrustes: procedure
    .input(fit.extend({ step: index, thesisTen: z.boolean() }))
    .query(async ({ ctx, input: { step, thesisTen, ...input }, signal }) => {
      const seen = await ask(ctx, input, { kind: 'procrustes', step, thesisTen }, signal);
      return seen && { ...seen, before: encoded(seen.before), after: encoded(seen.after) };
    }),
});
