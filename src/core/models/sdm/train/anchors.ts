import { scaleOf, type Affine } from '../../../shapes/affine.ts';
import { frameInBox, learnPlacement, type Placement } from '../../../shapes/placement.ts';
import { fitSimilarity } from '../../../shapes/procrustes.ts';
import { boundingBox, boxCentre, type Box, type Shape } from '../../../shapes/shape.ts';
import type { SdmModel } from '../fit/model.ts';
import { labelOf, type Workspace } from './samples.ts';

/** This many detections are enough to estimate the placement in the detector's boxes. */
const CALIBRATION_FACES = 200;
/** Other tools' boxes fit the face tightly. A Viola-Jones box is about this much larger. */
const DETECTED_PER_SUPPLIED = 1.15;

type Boxes = readonly (Box | undefined)[];

/** The detector runs on the faces that have no box, and on enough others to learn its placement. */
export function facesToDetect(supplied: Boxes): number[] {
  const every = Math.ceil(supplied.length / CALIBRATION_FACES);
  return supplied.flatMap((box, face) => (!box || face % every === 0 ? [face] : []));
}

/** If the detector finds no training face, the mean shape is taken to fill most of its box. */
function centredPlacement(mean: Shape): Placement {
  const box = boundingBox(mean);
  const scale = 0.75 / Math.max(box.width, box.height);
  return { x: -scale * boxCentre(box).x, y: -scale * boxCentre(box).y, scale };
}

/** Learns where the mean shape sits in each kind of box, and anchors each face's starts to its own box. */
export function anchorFaces({ plan, set, detections }: Workspace, supplied: Boxes): SdmModel['placements'] {
  const frames = supplied.map((_, face): Affine => fitSimilarity(plan.meanShape, labelOf(set, face)));
  const found: Boxes = supplied.map((_, face) => {
    const [x, y, size] = detections.subarray(3 * face, 3 * face + 3);
    return size! > 0 ? { x: x!, y: y!, width: size!, height: size! } : undefined;
  });
  const learnt = (boxes: Boxes): Placement | undefined => {
    const examples = boxes.flatMap((box, face) => (box ? [{ box, frame: frames[face]! }] : []));
    return examples.length > 0 ? learnPlacement(examples) : undefined;
  };
  const detected = learnt(found) ?? centredPlacement(plan.meanShape);
  const placements = {
    detected,
    supplied: learnt(supplied) ?? { ...detected, scale: detected.scale * DETECTED_PER_SUPPLIED },
  };
  frames.forEach((frame, face) => {
    const box = supplied[face] ?? found[face];
    const anchor = box ? frameInBox(supplied[face] ? placements.supplied : detected, box) : frame;
    set.anchors.set([scaleOf(anchor), anchor.x, anchor.y], 3 * face);
  });
  return placements;
}
