import type { Detector } from '../detection/detector.ts';
import type { View } from '../features/face-features.ts';
import { dot } from '../linalg/dot.ts';
import type { Cascade, JudgedFit } from '../sdm/cascade.ts';
import { IDENTITY } from '../shapes/affine.ts';
import { FaceFinder } from '../tracking/face-finder.ts';

/** A face as the model sees it. */
export interface Glimpse {
  features: Int8Array;
  /** The NME that the model expects of its fit. */
  error: number;
}

export class Glimpser {
  private readonly cascade: Cascade;
  private readonly finder: FaceFinder;

  constructor(detector: Detector, cascade: Cascade) {
    this.cascade = cascade;
    this.finder = new FaceFinder(detector, cascade, cascade.model.card.repeats);
  }

  /** Of the largest face. */
  glimpse(view: View): Glimpse | undefined {
    const [face] = this.finder.find(view, 'largest');
    return face && this.ofFit(view, face);
  }

  ofFit(view: View, { shape, error }: JudgedFit): Glimpse {
    const { observer } = this.cascade.stages.at(-1)!;
    return { features: observer.observe(view, { shape, frame: IDENTITY }).slice(), error };
  }
}

export function likeness(a: Glimpse, b: Glimpse): number {
  return dot(a.features, b.features) / Math.sqrt(dot(a.features, a.features) * dot(b.features, b.features));
}
