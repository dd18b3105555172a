/** `node --conditions=lineament-source scripts/build-head-model.ts FACES PROFILES`: rebuilds the face finder and pose networks. */
import { encode } from '@msgpack/msgpack';
import { sync as writeFile } from 'write-file-atomic';
import { HEAD_MODEL_PATH } from '../src/worker/models/detector.ts';
import { HeadTrainer } from './head-model/train-heads.ts';
import { readTrainingData } from './head-model/training-data.ts';

const [faces, profiles] = process.argv.slice(2);
if (!faces || !profiles)
  throw new Error('Name the folder of the datasets, and the one that label-profiles.ts wrote.');

const model = new HeadTrainer(await readTrainingData(faces, profiles)).train();
writeFile(HEAD_MODEL_PATH, Buffer.from(encode(model, { forceFloat32: true })));
