import type { OpiumSettings } from '../models/sdm/adapt/opium.ts';

/** The thesis's updates drift, so they start afresh this often. `auto` does not. */
export const OPIUM_RESET_PERIOD = 16;

/** Learn from each frame's first face, and start afresh after `resetPeriod` frames or with a new subject. */
export interface OnlineSettings extends Omit<OpiumSettings, 'method'> {
  method: OpiumSettings['method'] | 'auto';
  resetPeriod?: number;
}
