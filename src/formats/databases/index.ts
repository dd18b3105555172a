import { bp4d, bp4dPlus } from './bp4d.ts';
import { bu3dfe } from './bu3dfe.ts';
import { ckPlus } from './ck-plus.ts';
import type { Layout } from './layout.ts';
import { multiPie } from './multi-pie.ts';
import { utMultiview } from './ut-multiview.ts';

/**
 * Each recognises the folders that directly hold its pictures and looks for their labels above, so a
 * scan finds the same frames from a database's parent as from one subject's folder.
 */
export const databaseLayouts: Layout[] = [multiPie, ckPlus, bu3dfe, bp4dPlus, bp4d, utMultiview];
