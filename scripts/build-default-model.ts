// Rebuilds the default model, in about a quarter of an hour, from the datasets and what scripts/label-profiles.ts wrote:
//   node --conditions=lineament-source scripts/build-default-model.ts FACES PROFILES
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_MODEL } from '../src/contracts/models.ts';
import type { SdmModel } from '../src/core/models/sdm/fit/model.ts';
import { encodeModel } from '../src/formats/model/model-file.ts';
import { openModel } from '../src/worker/models/model-store.ts';
import { resourcePath } from '../src/worker/resources.ts';
import { readExamples } from './default-model/examples.ts';
import { trainDefaultModel } from './default-model/train-model.ts';

const [faces, profiles] = process.argv.slice(2);
if (!faces || !profiles)
  throw new Error('Name the folder of the datasets, and the one that label-profiles.ts wrote.');

const frontal = openModel('face68') as SdmModel;
const examples = await readExamples(faces, profiles, frontal.meanShape);
writeFileSync(
  resourcePath('models', `${DEFAULT_MODEL}.model`),
  encodeModel(trainDefaultModel(examples, frontal)),
);

// Scores leave these photos out.
const numbers = examples.flatMap(({ source, name }) =>
  source.startsWith('aflw') ? Number(/\d+/.exec(name)) : [],
);
writeFileSync(
  join(import.meta.dirname, '../src/core/seen/aflw-training.json'),
  `"${numbers.sort((a, b) => a - b).join(' ')}"\n`,
);
