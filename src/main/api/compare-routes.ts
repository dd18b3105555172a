import { router } from './procedures.ts';

export const analysis = router({});
