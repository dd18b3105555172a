import type { Handler } from '../job-context.ts';
import { openAnyModel } from '../models/model-store.ts';

export const describeModel: Handler<'describeModel'> = async ({ model }) => openAnyModel(model).card;
