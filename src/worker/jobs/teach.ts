import type { Handler } from '../job-context.ts';
import { taughtModel } from '../models/taught-model.ts';

export const teach: Handler<'teach'> = async (params, context) =>
  (await taughtModel(params, context)).refusals;
