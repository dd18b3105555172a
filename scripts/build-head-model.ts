/** `node --conditions=lineament-source scripts/build-head-model.ts FACES`: rebuilds the face finder and pose networks. */
import { encode } from '@msgpack/msgpack';
import { sync as writeFile } from 'write-file-atomic';
import { HEAD_MODEL_PATH } from '../src/worker/models/detector.ts';
import { readMaterial } from './head-model/material.ts';
import { HeadTrainer } from './head-model/train-heads.ts';

const [faces] = process.argv.slice(2);
if (!faces) throw new Error('Name the folder that holds wild/train, muct, imm, pointing04, london and head.');

const model = new HeadTrainer(await readMaterial(faces)).train();
writeFile(HEAD_MODEL_PATH, Buffer.from(encode(model, { forceFloat32: true })));
