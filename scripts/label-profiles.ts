import type { SdmModel } from '../src/core/models/sdm/fit/model.ts';
import { SdmPredictor } from '../src/core/models/sdm/fit/predictor.ts';
import { openModel } from '../src/worker/models/model-store.ts';
import { openHead } from '../src/worker/synthesis/open-head.ts';
import { kernels, trainSide } from './profiles/fitting.ts';
import { turnOtherPeople } from './profiles/other-people.ts';
import { writeContactSheet, type Labelled } from './profiles/pictures.ts';
import { readShots, STEP, Subject, type Shot } from './profiles/pointing.ts';
import { SynthesisedViews } from './profiles/synthesised-views.ts';
import { ViewSynthesiser } from './profiles/view-synthesiser.ts';

// Labels side views, for which no landmarks are published:
//   node --conditions=lineament-source scripts/label-profiles.ts FACES OUT
// FACES holds pointing04, wild/train, muct, imm and head. OUT gets pictures with .ljson labels: Pointing'04 in
// pointing04, the other sets' turned faces in sides, and both turned further on the head scan in turned and
// turned-pointing04. The contact sheets in sheets give the reason for each refused fit.
import { join, parse } from 'node:path';

/** The frontal model labels the marks up to this yaw. */
const FRONTAL_RINGS = 30;
/** For each further ring, the yaws that its model learns from. Heads turn less far than their marks. */
const SIDE_RINGS = [
  { ring: 45, from: 22, to: 58 },
  { ring: 60, from: 36, to: 72 },
  { ring: 75, from: 48, to: 86 },
  { ring: 90, from: 58, to: 106 },
];

const [faces, out] = process.argv.slice(2);
if (!faces || !out) throw new Error('Name the folder of the datasets, and one to write to.');

const synthesiser = new ViewSynthesiser(
  await openHead({ path: join(faces, 'head', 'head.obj'), subject: '', name: 'head' }),
);
const turned = new SynthesisedViews(synthesiser);
const real: Labelled[] = await turnOtherPeople(faces, out, synthesiser, turned);
console.log(`Other datasets give ${real.length} side views and ${turned.faces.length} turned photographs.`);

const shots = await readShots(join(faces, 'pointing04'));
const subjects = [...Map.groupBy(shots, ({ subject }) => subject).values()].map(
  (own) => new Subject(own, synthesiser),
);

/** Labels one ring. Its photographs are then turned farther, which adapts the next models to these people. */
async function propagateTo(ring: number, predictor: SdmPredictor): Promise<void> {
  const kept: Shot[] = [];
  for (const subject of subjects) {
    for (const shot of subject.propagateTo(ring, predictor)) {
      const label = subject.label(shot, join(out!, 'pointing04'));
      if (shot.refusal) continue;
      kept.push(shot);
      if (ring >= FRONTAL_RINGS) real.push(label);
      const yaw = Math.abs(shot.fit!.pose.yaw);
      if (ring < FRONTAL_RINGS || ring > 60) continue;
      await turned.add(
        join(out!, 'turned-pointing04', `Person${shot.subject}`, `turned-${parse(shot.path).name}`),
        { photo: shot.photo, label: label.points, solid: subject.solid },
        [
          [yaw + 8, yaw + 28],
          [yaw + 28, Math.min(104, yaw + 58)],
        ],
      );
    }
  }
  const yaw = kept.reduce((sum, { fit }) => sum + Math.abs(fit!.pose.yaw) / kept.length, 0);
  const all = shots.filter((shot) => Math.abs(shot.yaw) === ring).length;
  console.log(`Marks at ${ring}°: ${kept.length} of ${all} labelled, at a mean yaw of ${yaw.toFixed(0)}°.`);
}

const frontal = new SdmPredictor(kernels, openModel('face68') as SdmModel);
for (let ring = 0; ring <= FRONTAL_RINGS; ring += STEP) await propagateTo(ring, frontal);
for (const { ring, ...range } of SIDE_RINGS)
  await propagateTo(ring, await trainSide([...real, ...turned.faces], range));

for (const [key, sheet] of Map.groupBy(shots, ({ subject, series }) => `${subject}-${series}`)) {
  const tiles = sheet
    .toSorted((a, b) => b.pitch - a.pitch || b.yaw - a.yaw)
    .map(({ label, pitch, yaw, refusal }) => ({ ...label!, caption: `${pitch} ${yaw} ${refusal ?? ''}` }));
  await writeContactSheet(join(out, 'sheets', `${key}.png`), tiles, 180 / STEP + 1);
}
