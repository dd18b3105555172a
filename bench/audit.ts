import { join } from 'node:path';
import { labelledFramesIn } from '../scripts/data-sets.ts';
import { DEFAULT_MODEL } from '../src/contracts/models.ts';
import { Auditor, SAMPLE_SIZE } from '../src/core/audit/auditor.ts';
import { SUSPECT_SCORE, type Fault } from '../src/core/audit/finding.ts';
import type { ReferenceFit } from '../src/core/audit/reference-fit.ts';
import { moved, renumbered, shift } from '../src/core/editing/point-edits.ts';
import type { SdmModel } from '../src/core/models/sdm/fit/model.ts';
import { Random } from '../src/core/random.ts';
import type { Frame, Landmarks } from '../src/core/records/frame.ts';
import { face68 } from '../src/core/shapes/face-schemes.ts';
import { normalisingLength } from '../src/core/shapes/normalising-length.ts';
import { schemeById } from '../src/core/shapes/schemes.ts';
import { boundingBox, presentPoints } from '../src/core/shapes/shape.ts';
import { readGrey } from '../src/formats/media/read-media.ts';
import { openModel } from '../src/worker/models/model-store.ts';
import { AuditWork } from '../src/worker/threads/audit-work.ts';
import { atLeast, type BenchRow } from './row.ts';

const PLANTED = 0.02;
const TOP = 0.04;
/** Of the eye distance. */
const SIZE = 0.15;
const KINDS = ['swapped', 'stray', 'offset', 'wrong-face'] as const satisfies Fault[];

type Kind = (typeof KINDS)[number];

function labelOf({ faces }: Frame): Landmarks {
  return faces[0]!.landmarks!;
}

/** The wrong face is the label of another picture, as when files are mixed up. */
function withFault(kind: Kind, label: Landmarks, another: Landmarks, random: Random): Landmarks {
  const scheme = schemeById(label.scheme);
  if (kind === 'wrong-face') return another;
  if (kind === 'swapped') return renumbered(label, scheme.mirror!);
  const length = SIZE * (normalisingLength(label.points, scheme) || 0.6 * boundingBox(label.points).width);
  const angle = random.within(Math.PI);
  const present = presentPoints(label.points);
  const points = kind === 'stray' ? [present[random.below(present.length)]!] : present;
  return moved(label, points, shift(length * Math.cos(angle), length * Math.sin(angle)));
}

/** Each trial plants faults anew, and learns the annotation bias with them in it. */
async function* plantAndFind(set: string, frames: Frame[], trials: number): AsyncGenerator<BenchRow> {
  const model = openModel(DEFAULT_MODEL);
  const work = new AuditWork();
  work.load(model, []);
  const view = { scheme: face68, meanShape: (model as SdmModel).meanShape };
  const sight = async ({ media }: Frame, label: Landmarks): Promise<ReferenceFit | undefined> =>
    work.fitAtLabels(await readGrey(media), [label])[0];
  const clean: (ReferenceFit | undefined)[] = [];
  for (const frame of frames) clean.push(await sight(frame, labelOf(frame)));

  const outcomes: { kind: Kind; ranked: boolean; named: boolean }[] = [];
  let otherSuspects = 0;
  for (let trial = 0; trial < trials; trial++) {
    const random = new Random(trial, 7);
    const seen = [...clean];
    const planted = new Map<number, Kind>();
    for (const number of random.shuffled([...frames.keys()]).slice(0, Math.round(PLANTED * frames.length))) {
      const kind = KINDS[(trial + planted.size) % KINDS.length]!;
      const another = frames[(number + 1 + random.below(frames.length - 1)) % frames.length]!;
      const label = withFault(kind, labelOf(frames[number]!), labelOf(another), random);
      seen[number] = await sight(frames[number]!, label);
      planted.set(number, kind);
    }
    const sightings = seen.map((sighting, number) => sighting && { ...sighting, number });
    const sample = random.shuffled(sightings.flatMap((one) => one ?? [])).slice(0, SAMPLE_SIZE);
    const auditor = new Auditor(view, schemeById(labelOf(frames[0]!).scheme), sample);
    const findings = sightings.map(
      (sighting) => (sighting && auditor.test(sighting)) ?? { score: 0, fault: undefined },
    );
    const cut = findings.map(({ score }) => score).sort((a, b) => b - a)[Math.floor(TOP * frames.length)]!;
    for (const [number, kind] of planted)
      outcomes.push({ kind, ranked: findings[number]!.score > cut, named: findings[number]!.fault === kind });
    otherSuspects += findings.filter(({ score }, i) => score >= SUSPECT_SCORE && !planted.has(i)).length;
  }

  const share = (among: typeof outcomes, key: 'ranked' | 'named'): number =>
    (100 * among.filter((outcome) => outcome[key]).length) / among.length;
  const title = `Audit of ${set} (${frames.length} faces)`;
  yield atLeast(
    `${title}: ${outcomes.length} planted faults in the top 4 %`,
    share(outcomes, 'ranked'),
    '%',
    90,
  );
  for (const kind of KINDS) {
    const own = outcomes.filter((outcome) => outcome.kind === kind);
    yield { name: `${title}: ${kind} in the top 4 %`, value: share(own, 'ranked'), unit: '%' };
  }
  yield { name: `${title}: the right kind of fault named`, value: share(outcomes, 'named'), unit: '%' };
  yield {
    name: `${title}: other labels suspected`,
    value: (100 * otherSuspects) / trials / frames.length,
    unit: '%',
  };
}

export async function* benchAudit(faces: string): AsyncGenerator<BenchRow> {
  yield* plantAndFind('wild/test', await labelledFramesIn(join(faces, 'wild', 'test')), 16);
  const muct = [
    ...Map.groupBy(await labelledFramesIn(join(faces, 'muct')), ({ subject }) => subject).values(),
  ];
  // The audit's constants were chosen on every sixth subject.
  yield* plantAndFind('MUCT', muct.filter((_, index) => index % 6 !== 0).flat(), 6);
}
