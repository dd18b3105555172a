import { router } from './procedures.ts';

export const inspect = router({});
