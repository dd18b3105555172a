// The public photos that bundled models were trained on are known by their paths, so that no picture need be read.
import type { PublicSet } from '../records/model-card.ts';
import aflwNumbers from './aflw-training.json' with { type: 'json' };

/** AFW, and the training sets of LFPW and Helen: in the folders that they are published in, or named after those. */
const TRAINING_300W =
  /(?:^|[\\/])(?:afw[\\/_]\d{5,}_\d+|helen[\\/_]?train(?:set)?[\\/_]\d{5,}_\d+|lfpw[\\/_]?train(?:set)?[\\/_]image_\d{4})(?:_[a-z]+)?\.\w+$/i;

const AFLW_PHOTO = /aflw.*[\\/]image(\d{5})\.\w+$/i;
const AFLW_TRAINING = new Set(aflwNumbers.split(' ').map(Number));

/** One of these is in the path of every such photo. */
export const PUBLIC_SET_NAMES = ['afw', 'lfpw', 'helen', 'aflw'];

export function publicSetOf(path: string): PublicSet | undefined {
  if (TRAINING_300W.test(path)) return '300-W';
  return AFLW_TRAINING.has(Number(AFLW_PHOTO.exec(path)?.[1])) ? 'AFLW' : undefined;
}

/** Reads a bundled model's terms, which every model that is made from it repeats. */
export function publicSetsIn(terms: string): PublicSet[] {
  if (!/Trained on (?:faces of )?300-W \(Sagonas, Tzimiropoulos, Zafeiriou and Pantic, 2013\)/.test(terms))
    return [];
  return terms.includes('2013) and AFLW2000-3D (') ? ['300-W', 'AFLW'] : ['300-W'];
}
