import { UPRIGHT, type ViolaJones } from '../../../detection/viola-jones.ts';
import { descriptorReach } from '../../../features/descriptor.ts';
import type { Crop, Pyramid } from '../../../image/pyramid.ts';
import { scaleOf, transformShape } from '../../../shapes/affine.ts';
import { fitSimilarity } from '../../../shapes/procrustes.ts';
import { boundingBox, boxSize, intersectionArea, type Box, type Shape } from '../../../shapes/shape.ts';
import type { StagePlan } from '../fit/model.ts';

/** How far a start may lie from the label, in face units. */
const START_MARGIN = 0.35;
/** The sizes that a Viola-Jones box has, in eye distances. */
const DETECTED_SIZES = { smallest: 1.3, largest: 2.9 };

/** Crops as much of the image, at as fine a resolution, as the stages can read around this face. */
export function cropFace(pyramid: Pyramid, label: Shape, mean: Shape, stages: readonly StagePlan[]): Crop {
  const frame = fitSimilarity(mean, label);
  const unit = scaleOf(frame);
  const reach = Math.max(...stages.map(({ descriptor, scale }) => descriptorReach(descriptor) / scale));
  const margin = unit * Math.max(1, START_MARGIN + reach);
  const { x, y, width, height } = boundingBox(transformShape(frame, mean));
  const region = { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
  return pyramid.crop(region, unit / Math.max(...stages.map(({ scale }) => scale)));
}

/** Of `boxes`, the one that best covers the labelled face, if any covers half of it. */
export function boxOfLabel(boxes: readonly Box[], label: Shape): Box | undefined {
  const face = boundingBox(label);
  const covering = boxes.filter(
    (box) => intersectionArea(box, face) > 0.5 * Math.min(boxSize(face), boxSize(box)) ** 2,
  );
  const share = (box: Box): number =>
    intersectionArea(box, face) / Math.max(boxSize(face), boxSize(box)) ** 2;
  return covering.toSorted((a, b) => share(b) - share(a))[0];
}

/** The Viola-Jones box of a labelled face, if the detector finds it. */
export function detectLabelled(
  detector: ViolaJones,
  pyramid: Pyramid,
  label: Shape,
  mean: Shape,
): Box | undefined {
  const unit = scaleOf(fitSimilarity(mean, label));
  const range = { smallest: DETECTED_SIZES.smallest * unit, largest: DETECTED_SIZES.largest * unit };
  const detections = [...detector.detect(pyramid, UPRIGHT, range)].toSorted((a, b) => b.windows - a.windows);
  return detections.find(({ box, windows }) => windows >= 3 && boxOfLabel([box], label))?.box;
}
