import { encodeModel } from '../../formats/model/model-file.ts';
import type { Handler } from '../job-context.ts';
import { openAnyModel } from '../models/model-store.ts';
import { writeWholeFile } from '../output.ts';

export const wholeModel: Handler<'wholeModel'> = async ({ model: name, out, overwrite }) => {
  const model = openAnyModel(name);
  await writeWholeFile(out, { overwrite }, async (file) => file.write(encodeModel(model)));
  return model.card;
};
