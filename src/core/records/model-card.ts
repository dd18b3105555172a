import type { CustomScheme } from '../shapes/custom-scheme.ts';

/** What a model says of itself. */
export interface ModelCard {
  /** The name of its kind of model. Cards of format 1 lack it, so read it through the registry's `kindOf`. */
  kind?: string;
  /** Models of format 1 are never shown a decoder's own luma, so that they fit as they did. */
  exactGrey?: boolean;
  scheme: string;
  /** The scheme itself if it is a lab's own, so that the model works outside its library. */
  ownScheme?: CustomScheme;
  /** The model that it was trained from and holds. The stages and views are then that model's. */
  base?: { name: string; scheme: string };
  preset: string;
  seed: number;
  /** K. */
  stages: number;
  /** The default J. */
  repeats: number;
  /** Whether every fit ends with the refiner, whatever is asked for. */
  refined?: boolean;
  faces: number;
  /** The names of the subjects that it was trained on, where the data named them. */
  subjects: string[];
  /** What it was trained on, and what its teachers had seen. Read it through `seenData`. */
  seen?: SeenData[];
  /** Mean NME over the training samples after each stage. */
  stageErrors: number[];
  /** Only an appearance model has them. */
  appearanceViews?: ('left' | 'frontal' | 'right')[];
  /** The yaws, in degrees to either side, that each of its SDMs serves. */
  views?: { from: number; to: number; faces: number }[];
  /** The release whose detector it starts from. Without one, it starts from the newest. */
  detector?: '0.1';
  terms?: string;
  /** Oldest first; empty for a generic model. */
  adaptations: Adaptation[];
}

export interface Adaptation {
  method: string;
  /** Keys of the pictures that it learnt from, so that they are never scored. Format 1 has their digests alone. */
  images: string[];
}

/** A subject as a model records them. Two datasets may each have a "001", so the name alone is not enough. */
export interface SeenSubject {
  name: string;
  /** A public database's name, or a hash of the dataset's folder. Models in format 1 did not record it. */
  origin?: string;
}

/** How data reached a model. What its base model has seen counts as its own. */
export interface Route {
  step: 'training' | 'adaptation';
  /** Whether it was seen by a teacher: a model that made this one's pseudo-labels. */
  teacher: boolean;
}

export interface SeenData extends Route {
  /** Empty for an adaptation: a personal model is meant to be scored on its subject's other frames. */
  subjects: SeenSubject[];
  /** Keys, as `PictureIndex` takes them. Those of an adaptation are numbered, since a video's next frame is not seen. */
  pictures: string[];
  /** It includes the bundled models' training photos from these sets. */
  publicSets?: PublicSet[];
}

export type PublicSet = '300-W' | 'AFLW';
