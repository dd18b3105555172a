import type { Layout } from '../layouts/layout.ts';

export const databaseLayouts: Layout[] = [];
