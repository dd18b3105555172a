import { pattern } from '../scripts/head-model/patterns.ts';
import { unwarped, type WarpedImage } from '../src/core/features/face-features.ts';
import { Pyramid } from '../src/core/image/pyramid.ts';
import { FAILURE_NME } from '../src/core/metrics/scores.ts';
import { FaceFinder } from '../src/core/models/sdm/fit/face-finder.ts';
import { searchByHaar } from '../src/core/models/sdm/fit/haar-search.ts';
import type { SdmModel } from '../src/core/models/sdm/fit/model.ts';
import { SdmPredictor } from '../src/core/models/sdm/fit/predictor.ts';
import { Random } from '../src/core/random.ts';
import type { GreyImage } from '../src/core/records/frame.ts';
import { face49 } from '../src/core/shapes/face-schemes.ts';
import { span } from '../src/core/shapes/scheme.ts';
import type { Shape } from '../src/core/shapes/shape.ts';
import { readGrey } from '../src/formats/media/read-media.ts';
import { loadDetector } from '../src/worker/models/detector.ts';
import { openModel } from '../src/worker/models/model-store.ts';
import { loadKernels } from '../src/worker/resources.ts';
import { degradedCopies } from './degraded-copies.ts';
import { nmeOf } from './nme.ts';
import { atLeast, mean, type BenchRow } from './row.ts';
import { readWild } from './wild.ts';

const PLAIN = 'as they are';
/** Every so many faces get hard copies. */
const HARD_STRIDE = 3;
const FACELESS = 150;

/** `face49` from each detector, on wild/test, on hard copies of it, and on generated pictures with no face. */
export async function* benchDetection(faces: string): AsyncGenerator<BenchRow> {
  const kernels = loadKernels();
  const [pyramid, detector] = [new Pyramid(kernels), loadDetector(kernels)];
  const predictor = new SdmPredictor(kernels, openModel('face49') as SdmModel);
  const { repeats } = predictor.model.card;
  const finder = new FaceFinder(detector, predictor, repeats);
  const searches = {
    'Own detector': (warped: WarpedImage) => finder.find(warped, 'largest'),
    'Viola-Jones': (warped: WarpedImage) =>
      searchByHaar(detector.violaJones, predictor, repeats, warped, 'largest'),
  };
  const pictures: { kind: string; image: GreyImage; label: Shape }[] = [];
  for (const [index, { frame, label, box }] of (await readWild(faces, 'test')).entries()) {
    const face = { image: await readGrey(frame.media), label, box };
    const copies = { [PLAIN]: face, ...(index % HARD_STRIDE === 0 && (await degradedCopies(face, index))) };
    for (const [kind, copy] of Object.entries(copies)) pictures.push({ kind, ...copy });
  }
  const random = new Random(2);
  const faceless = await Array.fromAsync(span(1, FACELESS), () => pattern(random));

  for (const [name, search] of Object.entries(searches)) {
    const shapeIn = (image: GreyImage): Shape | undefined => search(unwarped(pyramid.load(image)))[0]?.shape;
    for (const [kind, group] of Map.groupBy(pictures, (picture) => picture.kind)) {
      const hits = group.map(({ image, label }) => {
        const shape = shapeIn(image);
        return shape ? +(nmeOf(label, shape, face49) <= FAILURE_NME) : 0;
      });
      const row = { name: `${name}: within 8 % NME, faces ${kind}`, value: 100 * mean(hits), unit: '%' };
      yield kind === PLAIN && name === 'Own detector' ? atLeast(row.name, row.value, '%', 99) : row;
    }
    const fooled = faceless.map((image) => +(shapeIn(image) !== undefined));
    yield { name: `${name}: faceless pictures given a face`, value: 100 * mean(fooled), unit: '%' };
  }
}
