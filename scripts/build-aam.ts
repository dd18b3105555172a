// Rebuilds the bundled appearance model:
//   node --conditions=lineament-source scripts/build-aam.ts FACES LABELS RENDERS
// FACES holds wild/train and pointing04, LABELS is what label-profiles.ts wrote, and RENDERS holds a folder for
// each head of build-heads.ts, rendered by:
//   lineament synthesise HEADS --out RENDERS --yaw=-90,-75,-60,-45,-30,-15,0,15,30,45,60,75,90 --pitch=-25,0,25
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { trainOptions } from '../src/contracts/models.ts';
import type { AamModel } from '../src/core/models/aam/model.ts';
import { runJob } from '../src/main/jobs/worker-process.ts';
import { openModel, writeModel } from '../src/worker/models/model-store.ts';
import { resourcePath } from '../src/worker/resources.ts';
import { fitPointing, LAST_TRAINING_SUBJECT, withClassesOf } from './aam/pointing-shapes.ts';
import { FIRST_UNSEEN_SITTER } from './head-model/training-data.ts';

const TERMS =
  'For non-commercial research only. Trained on 300-W (Sagonas, Tzimiropoulos, Zafeiriou and Pantic, 2013); on ' +
  "model-labelled side views of it, of Pointing'04 (Gourier, Hall and Crowley, 2004), of MUCT (Milborrow, Morkel " +
  'and Nicolls, 2010) and of IMM (Nordstrøm, Larsen, Sierakowski and Stegmann, 2004); and on renders of Lee ' +
  "Perry-Smith's head scan (CC BY 3.0) dressed with the London Set (DeBruine and Jones, CC BY 4.0).";

const [faces, labels, renders] = process.argv.slice(2);
if (!faces || !labels || !renders)
  throw new Error('Name the folders of the datasets, the labels and the renders.');

function foldersUpTo(parent: string, last: number): string[] {
  return readdirSync(parent)
    .filter((name) => Number(/\d+$/.exec(name)?.[0]) <= last)
    .map((name) => join(parent, name));
}

const paths = [
  join(faces, 'wild', 'train'),
  join(labels, 'sides'),
  join(labels, 'turned'),
  ...foldersUpTo(join(labels, 'pointing04'), LAST_TRAINING_SUBJECT),
  ...foldersUpTo(renders, FIRST_UNSEEN_SITTER - 1),
];
const out = resourcePath('models', 'aam.model');
const options = trainOptions.parse({ preset: 'aam', terms: TERMS });
await runJob('train', { source: { kind: 'paths', paths }, options, out });
const model = openModel(out) as AamModel;
await writeModel(out, async () => ({ model: withClassesOf(model, await fitPointing(faces, model)) }));
