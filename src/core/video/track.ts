import type { View } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { dot } from '../linalg/dot.ts';
import { boundingBox, boxCentre, distance, type Shape } from '../shapes/shape.ts';
import type { FittedFace } from '../tracking/fitter.ts';
import { cutPatch, layoutOf, lookOf, normalise, type FacePatch } from './face-patch.ts';
import { Steadier } from './steadier.ts';

export const CONFIDENT = 0.5;
/** Prints and patterns that pass for a face seldom reach this. */
const CERTAIN = 0.9;
/** The newest confident frame's share in a track's look. */
const LOOK_RATE = 0.1;
/** Likeness below which even a confident fit has slid onto something else. */
const UNLIKE = 0.15;
/** Likeness at which a doubtful fit is still on its face, part of which is covered. */
const PARTLY_ALIKE = 0.25;
/** Likeness at which a lost face is back, without the detector's word for it. */
const ALIKE_AGAIN = 0.45;
/** For how many frames likeness alone keeps a track. */
const BENEFIT_OF_DOUBT = { proven: 250, unproven: 20 };
/** In face sizes: how far a face may move in a frame, how much farther for each that it is missing, and at most. */
const REACH = { first: 0.6, growth: 0.05, most: 1.2 };
const MOST_ZOOM = 1.5;
/** Fits nearer than this, in face sizes, are on one face. */
const SAME_PLACE = 0.4;

/** A fit, as one track sees it. */
export interface Sighting {
  face: FittedFace;
  patch: FacePatch;
  look: Float64Array;
  likeness: number;
  /** Whether the track's face could have moved there. */
  near: boolean;
}

/** The distance between two faces in the larger one's sizes, and the ratio of their sizes. */
function separation(a: Shape, b: Shape): { apart: number; zoom: number } {
  const [first, second] = [boundingBox(a), boundingBox(b)];
  const sizes = [first, second].map(({ width, height }) => Math.max(width, height));
  const larger = Math.max(...sizes);
  return { apart: distance(boxCentre(first), boxCentre(second)) / larger, zoom: larger / Math.min(...sizes) };
}

export function inSamePlace(a: FittedFace, b: FittedFace): boolean {
  const { apart, zoom } = separation(a.shape, b.shape);
  return apart < SAME_PLACE && zoom < 2 * MOST_ZOOM;
}

/** One person's face over time. */
export class Track {
  /** The last fit, before steadying. */
  face: FittedFace;
  /** What is reported for that frame. */
  steadied: FittedFace;
  likeness = 1;
  /** Frames since it was last seen. */
  missing = 0;
  /** Whether it is surely a face. */
  proven: boolean;
  /** The tracks that it has been seen beside, and so is not. */
  readonly companions = new WeakSet<Track>();
  private readonly kernels: Kernels;
  private readonly layout: Shape;
  private readonly look: Float64Array;
  private steadier: Steadier;
  private doubtful = 0;

  constructor(kernels: Kernels, view: View, face: FittedFace) {
    this.kernels = kernels;
    this.face = this.steadied = face;
    this.proven = face.confidence >= CERTAIN;
    this.layout = layoutOf(face.shape);
    const patch = cutPatch(kernels, view, this.layout, face.shape);
    this.look = lookOf(patch);
    this.steadier = new Steadier(patch, face.shape);
  }

  sight(view: View, face: FittedFace): Sighting {
    const patch = cutPatch(this.kernels, view, this.layout, face.shape);
    const look = lookOf(patch);
    const { apart, zoom } = separation(this.face.shape, face.shape);
    const reach = Math.min(REACH.most, REACH.first + REACH.growth * this.missing);
    return { face, patch, look, likeness: dot(look, this.look), near: apart < reach && zoom < MOST_ZOOM };
  }

  /** Whether a fit that started from the last one is still on the face. */
  believes({ face, likeness, near }: Sighting): boolean {
    if (!near || (this.missing > 0 && likeness < ALIKE_AGAIN)) return false;
    if (face.confidence >= CONFIDENT) return likeness >= UNLIKE;
    return likeness >= PARTLY_ALIKE && this.doubtful < BENEFIT_OF_DOUBT[this.proven ? 'proven' : 'unproven'];
  }

  /** Ends a frame. `detected` tells that the detector has found the face in it. */
  advance(sighting: Sighting | undefined, detected: boolean): void {
    if (!sighting) {
      this.missing++;
      return;
    }
    const { face, patch, look, likeness, near } = sighting;
    const smooth = this.missing === 0 && near && hasSamePoints(face.shape, this.face.shape);
    if (!smooth) this.steadier = new Steadier(patch, face.shape);
    this.steadied = smooth ? { ...face, shape: this.steadier.next(patch, face.shape) } : face;
    this.face = face;
    this.likeness = likeness;
    this.missing = 0;
    this.proven ||= face.confidence >= CERTAIN;
    this.doubtful = face.confidence >= CONFIDENT || detected ? 0 : this.doubtful + 1;
    if (this.doubtful > 0) return;
    for (let i = 0; i < look.length; i++) this.look[i]! += LOOK_RATE * (look[i]! - this.look[i]!);
    normalise(this.look);
  }
}

function hasSamePoints(a: Shape, b: Shape): boolean {
  return a.every((value, i) => Number.isNaN(value) === Number.isNaN(b[i]));
}
