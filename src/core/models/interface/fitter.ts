import type { WantedFaces } from '../../detection/face-selection.ts';
import type { SearchFocus } from '../../detection/search-focus.ts';
import type { WarpedImage } from '../../features/face-features.ts';
import type { Landmarks, Prediction } from '../../records/frame.ts';
import type { Affine } from '../../shapes/affine.ts';
import type { Scheme } from '../../shapes/scheme.ts';
import { pointMapping, schemeById } from '../../shapes/schemes.ts';
import { selectPoints, type Box, type Shape } from '../../shapes/shape.ts';
import type { SidedYawRange } from './yaw-range.ts';

export interface FittedFace extends Omit<Prediction<'image'>, 'id' | 'landmarks'> {
  /** In the model's scheme. */
  shape: Shape<'image'>;
  hidden?: number[];
  /** Where the whole face is, at least roughly, if the model's own points may not tell. */
  whole?: Landmarks<'image'>;
  /** For a model with views: the index of the one that was fitted. */
  viewIndex?: number;
  /** For a model with views: where the fit started, from face units to the image that its view reads. */
  start?: Affine<'canonical', 'image'>;
}

/** The points that say where a face is, and whose. `scheme` is that of its own shape. */
export function wholeFace(
  { whole, shape }: FittedFace,
  scheme: Scheme,
): [shape: Shape<'image'>, scheme: Scheme] {
  return whole ? [whole.points, schemeById(whole.scheme)] : [shape, scheme];
}

/** What tracking needs of a model, whatever its kind. It keeps nothing from one call to the next. */
export interface FaceFitter<Face = FittedFace> {
  /** Detects faces and fits them, largest first. A `focus` saves time, and may be ignored. */
  find(image: WarpedImage, wanted: WantedFaces, focus?: SearchFocus): Face[];
  /** Fits a face in each box, largest first. */
  inBoxes(image: WarpedImage, boxes: readonly Box<'image'>[], wanted: WantedFaces): Face[];
  /** Fits the face that was `previous` a frame ago, with no detection. A confidence under 0.5 means doubt. */
  follow(image: WarpedImage, previous: FittedFace): Face;
}

/** Fits the faces in `boxes` or, if there are no boxes, the faces that are detected. */
export function facesIn<Face>(
  fitter: Omit<FaceFitter<Face>, 'follow'>,
  image: WarpedImage,
  boxes: readonly Box<'image'>[],
  wanted: WantedFaces,
): Face[] {
  return boxes.length > 0 ? fitter.inBoxes(image, boxes, wanted) : fitter.find(image, wanted);
}

export interface ShapeQuality {
  /** The probability that this is a face, and that its NME is within 8 %. */
  confidence: number;
  /** The expected NME. */
  error: number;
  pointConfidence: Float32Array;
}

export interface ViewFit extends ShapeQuality {
  shape: Shape<'image'>;
  hidden?: number[];
  viewIndex: number;
  start: Affine<'canonical', 'image'>;
}

/** What a view extracts from a fitted face in order to compare it with others. Only that view can read it. */
export type FitDescriptor = object;

/**
 * The part of a model that serves one range of yaws, to one side. A model without side views has exactly one. Images
 * and shapes are passed as they appear in the picture, and a view that needs them mirrored does that itself.
 */
export interface ViewModel extends SidedYawRange {
  scheme: Scheme;
  meanShape: Shape<'canonical'>;
  /** The index of the model's parameters that it uses. The left and the right side share theirs. */
  parameterSet: number;
  /** The quality of a shape that misses no point. */
  assess(image: WarpedImage, shape: Shape<'image'>): ShapeQuality;
  /** Fits the face that a label of any scheme lies on, and takes only the start from the label. */
  fitAtLabel(image: WarpedImage, label: Landmarks<'image'>): ViewFit;
  /** Fits from `shape`, keeping the points of `pinned` in place. Undefined if `shape` has too few points for a pose. */
  fitPinned(image: WarpedImage, shape: Shape, pinned: Shape): Shape | undefined;
  /** Fits once from a face's `start`, and returns the shape after each of the numbers of repeats, which must rise. */
  fitRepeats(image: WarpedImage, start: Affine, repeats: readonly number[]): Shape[];
  describe(image: WarpedImage, shape: Shape): FitDescriptor;
  /** The prior covariance between the fit errors of each two faces, in squared hundredths of a face unit. */
  errorCovariance(faces: readonly FitDescriptor[]): number[][];
  /** Replaces what adaptation added to its parameter set. */
  personalise(personal: object): void;
}

/** A fitter that says which view fitted each face, and how well. */
export interface ViewFitter<View extends ViewModel = ViewModel> extends FaceFitter<FittedFace & ViewFit> {
  readonly views: readonly View[];
  /** Like `ViewModel.fitAtLabel`, in the view that fits the face best. */
  atLabel(image: WarpedImage, label: Landmarks<'image'>): ViewFit;
}

/** `personal` has an entry for each parameter set. Views beyond its end stay as they are. */
export function personaliseViews({ views }: ViewFitter, personal: readonly object[]): void {
  for (const view of views) {
    const own = personal[view.parameterSet];
    if (own && view.side >= 0) view.personalise(own);
  }
}

/** The hidden points of a shape in the scheme `from`, by their numbers in `to`. */
export function hiddenIn(to: Scheme, from: Scheme, hidden: readonly number[] = []): number[] {
  if (hidden.length === 0) return [];
  return (pointMapping(from, to) ?? []).flatMap((own, point) => (hidden.includes(own) ? point : []));
}

/** A label's points as they are and, if its scheme has mirror pairs, with left and right swapped. */
export function bothWays({ scheme, points }: Landmarks): Shape[] {
  const { mirror } = schemeById(scheme);
  return mirror ? [points, selectPoints(points, mirror)] : [points];
}
