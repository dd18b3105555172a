import type { Handler } from '../job-context.ts';
import { openModel } from '../models/model-store.ts';

export const describeModel: Handler<'describeModel'> = async ({ model }) => openModel(model).card;
