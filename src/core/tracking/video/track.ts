import type { Appearance } from '../../detection/recogniser.ts';
import type { WarpedImage } from '../../features/face-features.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import type { FittedFace } from '../../models/interface/fitter.ts';
import { boundingBox, boxCentre, distance, longerSide, type Shape } from '../../shapes/shape.ts';
import { cutPatch, layoutOf, similarityOf, type FacePatch } from './face-patch.ts';
import { KalmanSmoother } from './kalman-smoother.ts';
import type { Person } from './person.ts';

export const CONFIDENT = 0.5;
/** Below this similarity the face is being occluded, perhaps by another face. */
export const OCCLUDED_SIMILARITY = 0.6;
/** A lost face is sought at its last position for this many frames. */
export const MAX_MISSED_FRAMES = 50;
/** If the similarity falls by this much in one frame, another face may have taken this one's place. */
const SUDDEN_CHANGE = 0.15;
/** Prints and patterns that pass for a face seldom reach this. */
const CERTAIN = 0.9;
/** The weight of the newest confident frame in a track's running descriptor. */
const DESCRIPTOR_RATE = 0.1;
/** Below this similarity, even a confident fit has drifted onto something else. */
const MIN_SIMILARITY = 0.15;
/** At this similarity, an unconfident fit is taken to be on a partly occluded face. */
const PARTLY_OCCLUDED_SIMILARITY = 0.25;
/** At this similarity, a lost face is reacquired without a detection. */
const REACQUIRE_SIMILARITY = 0.45;
/** Similarity alone keeps a track alive for this many frames. */
const MAX_UNCONFIDENT_FRAMES = { confirmed: 250, tentative: 20 };
/** How far a face may move, in face sizes: in one frame, for each further missed frame, and at most. */
const GATE = { first: 0.6, growth: 0.05, max: 1.2 };
const MAX_ZOOM = 1.5;
/** Fits nearer than this, in face sizes, are on one face. */
const SAME_PLACE = 0.4;

/** A fit, compared with one track. */
export interface Observation {
  face: FittedFace;
  patch: FacePatch;
  /** The cosine between its patch's descriptor and the track's. */
  similarity: number;
  /** Whether the track's face could have moved there. */
  near: boolean;
}

export type Observations = Map<Track, Observation>;

/** The points that say how large a face is, and where. A model's own may be only its lips. */
export function extentOf({ shape, whole }: Pick<FittedFace, 'shape' | 'whole'>): Shape<'image'> {
  if (!whole) return shape;
  const both = new Float64Array(shape.length + whole.points.length);
  both.set(shape);
  both.set(whole.points, shape.length);
  return both;
}

/** Gives the distance between two faces, in units of the larger one, and the ratio of their sizes. */
function separation(a: Shape, b: Shape): { apart: number; zoom: number } {
  const [first, second] = [boundingBox(a), boundingBox(b)];
  const sizes = [first, second].map(longerSide);
  const larger = Math.max(...sizes);
  return { apart: distance(boxCentre(first), boxCentre(second)) / larger, zoom: larger / Math.min(...sizes) };
}

/** Whether a face could have moved from one place to the other, after missing so many frames. */
export function isNear(from: Shape, to: Shape, missing = 0): boolean {
  const { apart, zoom } = separation(from, to);
  return apart < Math.min(GATE.max, GATE.first + GATE.growth * missing) && zoom < MAX_ZOOM;
}

export function inSamePlace(a: FittedFace, b: FittedFace): boolean {
  const { apart, zoom } = separation(extentOf(a), extentOf(b));
  return apart < SAME_PLACE && zoom < 2 * MAX_ZOOM;
}

/** A face, followed from frame to frame. */
export class Track {
  /** The last fit, before smoothing. */
  face: FittedFace;
  smoothed: FittedFace;
  /** Frames since it was last seen. */
  missing = 0;
  /** Whether any of its fits was certain to be a face. */
  confirmed: boolean;
  /** Whose face it is. `People` sets this and the next two. */
  person: Person | undefined;
  /** At the last look, and the frames since. */
  appearance: Appearance | undefined;
  sinceLook = 0;
  /** Whether it may have passed to another face since the last look. */
  interrupted = false;
  private similarity = 1;
  private readonly kernels: Kernels;
  private readonly layout: Shape<'patch'>;
  private readonly descriptor: Float32Array;
  private smoother: KalmanSmoother;
  private unconfidentFrames = 0;

  constructor(kernels: Kernels, image: WarpedImage, face: FittedFace) {
    this.kernels = kernels;
    this.face = this.smoothed = face;
    this.confirmed = face.confidence >= CERTAIN;
    this.layout = layoutOf(extentOf(face));
    const patch = cutPatch(kernels, image, this.layout, extentOf(face));
    this.descriptor = patch.descriptor.slice();
    this.smoother = new KalmanSmoother(kernels, patch, face.shape);
  }

  observe(image: WarpedImage, face: FittedFace): Observation {
    const extent = extentOf(face);
    const patch = cutPatch(this.kernels, image, this.layout, extent);
    const near = isNear(extentOf(this.face), extent, this.missing);
    return { face, patch, similarity: similarityOf(patch.descriptor, this.descriptor), near };
  }

  /** Whether a fit that started from the last one is still on the face. */
  accepts({ face, similarity, near }: Observation): boolean {
    if (!near || (this.missing > 0 && similarity < REACQUIRE_SIMILARITY)) return false;
    if (face.confidence >= CONFIDENT) return similarity >= MIN_SIMILARITY;
    const limit = MAX_UNCONFIDENT_FRAMES[this.confirmed ? 'confirmed' : 'tentative'];
    return similarity >= PARTLY_OCCLUDED_SIMILARITY && this.unconfidentFrames < limit;
  }

  /** Ends a frame. `detected` says that the detector found the face in it. */
  update(observation: Observation | undefined, detected: boolean, cut: boolean): void {
    if (!observation) {
      this.missing++;
      return;
    }
    const { face, patch, near, similarity } = observation;
    this.interrupted ||= cut || this.missing > 0 || !near || similarity < this.similarity - SUDDEN_CHANGE;
    this.similarity = similarity;
    const smooth = this.missing === 0 && near && hasSamePoints(face.shape, this.face.shape);
    if (!smooth) this.smoother = new KalmanSmoother(this.kernels, patch, face.shape);
    this.smoothed = smooth ? { ...face, shape: this.smoother.next(patch, face.shape) } : face;
    this.face = face;
    this.missing = 0;
    this.confirmed ||= face.confidence >= CERTAIN;
    this.unconfidentFrames = face.confidence >= CONFIDENT || detected ? 0 : this.unconfidentFrames + 1;
    if (this.unconfidentFrames > 0) return;
    // Both have unit length, so the length of their blend follows from their cosine.
    const [kept, added] = [1 - DESCRIPTOR_RATE, DESCRIPTOR_RATE];
    const scale = 1 / Math.sqrt(kept ** 2 + added ** 2 + 2 * kept * added * similarity);
    const { descriptor } = this;
    for (let i = 0; i < descriptor.length; i++)
      descriptor[i] = scale * (kept * descriptor[i]! + added * patch.descriptor[i]!);
  }
}

function hasSamePoints(a: Shape, b: Shape): boolean {
  for (let i = 0; i < a.length; i += 2) if (Number.isNaN(a[i]) !== Number.isNaN(b[i])) return false;
  return true;
}
