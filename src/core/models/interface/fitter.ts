import type { WarpedImage } from '../../features/face-features.ts';
import type { Prediction } from '../../records/frame.ts';
import type { Cascade } from '../sdm/fit/cascade.ts';
import type { Affine } from '../../shapes/affine.ts';
import type { Box, Shape } from '../../shapes/shape.ts';
import type { WantedFaces } from '../sdm/fit/face-finder.ts';

export interface FittedFace extends Omit<Prediction, 'landmarks'> {
  /** In the model's scheme. */
  shape: Shape;
  hidden?: number[];
  /** From face units to the image: where an SDM started. */
  start?: Affine;
  /** For a model with several views: the one that was fitted. */
  viewIndex?: number;
}

/** What tracking needs of a model, whatever its kind. It keeps nothing from one call to the next. */
export interface FaceFitter {
  /** Only a single SDM has one, and so can adapt while it tracks. */
  readonly cascade?: Cascade;
  /** Detects faces and fits them, largest first. */
  find(picture: WarpedImage, wanted: WantedFaces): FittedFace[];
  /** Largest first. */
  inBoxes(picture: WarpedImage, boxes: readonly Box[], wanted: WantedFaces): FittedFace[];
  /** Fits the face that was `previous` a frame ago, with no detection. A confidence under 0.5 means doubt. */
  follow(picture: WarpedImage, previous: FittedFace): FittedFace;
}

/** The faces in `boxes`; with none, those that are detected. */
export function facesIn<Face>(
  finder: {
    find(picture: WarpedImage, wanted: WantedFaces): Face[];
    inBoxes(picture: WarpedImage, boxes: readonly Box[], wanted: WantedFaces): Face[];
  },
  picture: WarpedImage,
  boxes: readonly Box[],
  wanted: WantedFaces,
): Face[] {
  return boxes.length > 0 ? finder.inBoxes(picture, boxes, wanted) : finder.find(picture, wanted);
}
