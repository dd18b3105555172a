import type { FrameSource } from '../src/contracts/job.ts';
import { trainOptions } from '../src/contracts/models.ts';
import type { Model } from '../src/core/models/interface/model.ts';
import { isSide } from '../src/core/models/interface/yaw-range.ts';
import { MULTIVIEW } from '../src/core/models/multiview/model.ts';
import { trainMultiview } from '../src/core/models/multiview/train-multiview.ts';
import { writeModel } from '../src/worker/models/model-store.ts';
import { resourcePath } from '../src/worker/resources.ts';
import { trainingHost } from '../src/worker/training/training-host.ts';
import { readLabelledImages } from '../src/worker/training/training-labels.ts';
import { quiet } from './profiles/quiet.ts';

// Rebuilds the bundled side views from what scripts/label-profiles.ts wrote:
//   node --conditions=lineament-source scripts/build-view-models.ts LABELS [OUT [SUBJECT...]]
// The Pointing'04 subjects that are named, such as 08, are left out so that they can be measured on.
import { join, parse } from 'node:path';

const TERMS =
  "Side views trained on model-labelled faces of Pointing'04 (Gourier, Hall and Crowley, 2004), and on faces of " +
  '300-W (Sagonas, Tzimiropoulos, Zafeiriou and Pantic, 2013), MUCT (Milborrow, Morkel and Nicolls, 2010) and IMM ' +
  '(Nordstrøm, Larsen, Sierakowski and Stegmann, 2004) turned on a head scan by Lee Perry-Smith (CC BY 3.0). ' +
  'For non-commercial research only.';
const PARTS = ['pointing04', 'turned-pointing04', 'sides', 'turned'];

/** Confidence is calibrated on people who were held out, so every picture of one must bear the same name. */
function subjectOf(path: string): string {
  return /Person\d\d/.exec(path)?.[0] ?? parse(path).name.replace(/-\d$/, '');
}

/** A thousand names of files would tell a reader of the card nothing. */
function nameless<M extends Model>(model: M): M {
  return { ...model, card: { ...model.card, subjects: [] } };
}

const [folder, out = resourcePath('models', 'sides68.model'), ...leftOut] = process.argv.slice(2);
if (!folder) throw new Error('Name the folder that scripts/label-profiles.ts wrote.');

const source: FrameSource = { kind: 'paths', paths: PARTS.map((part) => join(folder, part)) };
const options = trainOptions.parse({ preset: 'fast', terms: TERMS, stages: 4, starts: 12 });
const { scheme, images } = await readLabelledImages({ source, options }, quiet, []);
const kept = images
  .map((image) => ({ ...image, subject: subjectOf(image.media.path) }))
  .filter(({ subject }) => !leftOut.some((number) => subject === `Person${number}`));
const { model } = await writeModel(out, async () => {
  const trained = await trainMultiview(
    { scheme, images: kept },
    options,
    trainingHost(MULTIVIEW, source, quiet, []),
    isSide,
  );
  const views = trained.views.map((view) => ({ ...view, model: nameless(view.model) }));
  return { model: nameless({ ...trained, views }) };
});
for (const { from, to, faces } of model.card.views!) console.log(`${from}° to ${to}°: ${faces} faces`);
