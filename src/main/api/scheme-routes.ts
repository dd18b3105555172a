import { router } from './procedures.ts';

export const schemes = router({});
