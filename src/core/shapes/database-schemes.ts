import type { Scheme } from './scheme.ts';

/** Schemes that only a database's own layout implies. */
export const databaseSchemes: readonly Scheme[] = [];
