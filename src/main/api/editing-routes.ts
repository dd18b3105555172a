import { router } from './procedures.ts';

export const editing = router({});
