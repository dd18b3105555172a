import type { WarpedImage } from '../../features/face-features.ts';
import type { Landmarks } from '../../records/frame.ts';
import { pointMapping, schemeById } from '../../shapes/schemes.ts';
import { boundingBox, boxCentre, distance, longerSide, type Shape } from '../../shapes/shape.ts';
import type { ViewFit, ViewFitter } from './fitter.ts';

const SURE = 0.9;
/** A fit of lower confidence is taken to have failed. */
const MIN_CONFIDENCE = 0.3;

/**
 * Fits the face that a label lies on, if the model can. A label that shares no point with the model may cover any part
 * of the face and tells no pose, so the detector is asked too.
 */
export function fitLabelledFace(fitter: ViewFitter, image: WarpedImage, label: Landmarks): Shape | undefined {
  const around = boundingBox(label.points);
  const isOnLabel = ({ shape }: ViewFit): boolean => {
    const box = boundingBox(shape);
    return (
      distance(boxCentre(box), boxCentre(around)) < 0.6 * longerSide(box) &&
      longerSide(around) < 3 * longerSide(box)
    );
  };
  const first = fitter.atLabel(image, label);
  const isSure = first.confidence >= SURE && pointMapping(schemeById(label.scheme), fitter.views[0]!.scheme);
  return [first, ...(isSure ? [] : fitter.find(image, 'all'))]
    .filter((fit) => fit.confidence >= MIN_CONFIDENCE && isOnLabel(fit))
    .sort((a, b) => a.error - b.error)[0]?.shape;
}
