import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { bundledModels } from '../../contracts/models.ts';
import { InputError } from '../../core/errors.ts';
import type { Model } from '../../core/models/interface/model.ts';
import type { SdmModel } from '../../core/models/sdm/fit/model.ts';
import { differenceOf, genericOf } from '../../formats/model/difference.ts';
import { baseFileName, encodeModel, readModel } from '../../formats/model/model-file.ts';
import { writeWholeFile } from '../output.ts';
import { resourcePath } from '../resources.ts';
import { bundledViews } from './side-views.ts';

export function openAnyModel(name: string): Model {
  if (name === 'views68') return bundledViews(openModel('face68'));
  if (bundledModels.some((bundled) => bundled === name))
    return readModel(resourcePath('models', `${name}.model`));
  if (existsSync(name)) return readModel(name);
  throw new InputError(`${name}: No such model. Give a model file, or one of ${bundledModels.join(', ')}.`);
}

/** For what only a single SDM can do. */
export function openModel(name: string): SdmModel {
  const model = openAnyModel(name);
  if ('kind' in model) throw new InputError(`${name}: This needs a model that is one SDM, such as face68.`);
  return model;
}

/**
 * Checks that `path` can be written before `make` spends minutes on it. With a `baseFile`, only the difference from it
 * is written.
 */
export function writeModel<T extends { model: Model; baseFile?: string }>(
  path: string,
  make: () => Promise<T>,
  overwrite = false,
): Promise<T> {
  if (/^base-[\da-f]{16}\.model$/.test(basename(path)))
    throw new InputError(`${path} is the name of a base that personal models need. Choose another name.`);
  return writeWholeFile(path, { overwrite, model: true }, async (file) => {
    const made = await make();
    file.write(encodeModel(made.baseFile ? differenceOf(made.model, made.baseFile) : made.model));
    return made;
  });
}

/** Puts a model's generic part in a folder, unless it is there, and gives the file's name. */
export async function storeBase(folder: string, model: Model): Promise<string> {
  const bytes = encodeModel(genericOf(model));
  const name = baseFileName(bytes);
  const path = join(folder, name);
  if (existsSync(path)) return name;
  await writeWholeFile(path, { model: true }, async (file) => file.write(bytes)).catch((error: unknown) => {
    // Another job may have stored the same base meanwhile.
    if (!existsSync(path)) throw error;
  });
  return name;
}
