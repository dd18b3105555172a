import { refined } from '../../core/adaptation/personal.ts';
import { Teacher, type Advice } from '../../core/adaptation/teacher.ts';
import { faceSize } from '../../core/editing/face-size.ts';
import { plainView, type View } from '../../core/features/face-features.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import type { Kernels } from '../../core/kernels/kernels.ts';
import { learnerFor, type AnyStudy } from '../../core/models/learner.ts';
import type { GreyImage } from '../../core/records/frame.ts';
import type { Model } from '../../core/sdm/model.ts';
import { schemeById } from '../../core/shapes/schemes.ts';
import type { ViewsModel } from '../../core/views/views-model.ts';
import { readBoxes } from '../../formats/labels/boxes.ts';
import { decodedFrames } from '../decoded-frames.ts';
import { framesOf, withoutLabels } from '../frames.ts';
import { loadDetector } from '../models/detector.ts';
import { labelReader } from '../models/labelled-frames.ts';
import { adaptedKey } from '../models/picture-key.ts';
import { openTeacher } from '../models/teacher-model.ts';
import { noBoxMatches } from '../models/tracked-frames.ts';
import { loadKernels } from '../resources.ts';
import { draw, type Adapting, type Candidate } from './adapting.ts';

/** More are sampled: they would add little, and every fit compares its face with each of them. */
const MOST_LABELLED = 256;
const MOST_UNLABELLED = 64;

type Pupil = Model | ViewsModel;

/** Learns from the teacher first, so that real labels have the last word. */
export async function byAuto(model: Pupil, adapting: Adapting): Promise<Pupil> {
  const { labelled, unlabelled } = await candidatesOf(model, adapting);
  const kernels = loadKernels();
  const pyramid = new Pyramid(kernels);
  const taught = async (
    pupil: Pupil,
    frames: Candidate[],
    advise: (frame: Candidate, view: View) => Advice,
  ): Promise<Pupil> => {
    const learner = learnerFor(kernels, pupil);
    const studies: AnyStudy[] = [];
    const total = labelled.length + unlabelled.length;
    for await (const decoded of decodedFrames<GreyImage, Candidate>(frames, adapting.context)) {
      if ('fault' in decoded) {
        adapting.record(decoded.frame, decoded, total);
        continue;
      }
      const { frame, image } = decoded;
      const view = plainView(pyramid.load(image));
      const advice = advise(frame, view);
      const outcome = 'label' in advice ? learner.study(view, advice.label) : advice;
      if ('study' in outcome) studies.push(outcome.study);
      adapting.record(frame, 'study' in outcome ? { key: adaptedKey(image, frame) } : outcome, total);
    }
    return learner.taught(studies);
  };
  // Whoever takes the trouble to label faces wants the best fit more than the fastest.
  if (labelled.length > 0) model = refined(model);
  if (unlabelled.length > 0)
    model = await taught(model, unlabelled, adviser(kernels, model, unlabelled, adapting));
  return labelled.length > 0 ? taught(model, labelled, ({ label }) => ({ label: label! })) : model;
}

async function candidatesOf(
  { card }: Pupil,
  { params, context, skipped }: Adapting,
): Promise<{ labelled: Candidate[]; unlabelled: Candidate[] }> {
  const { seed, labels } = params.options;
  const labelsOf = labelReader(schemeById(card.scheme), skipped);
  const all = { labelled: [] as Candidate[], unlabelled: [] as Candidate[] };
  for await (const frame of framesOf(
    labels ? params.source : withoutLabels(params.source),
    context,
    skipped,
  )) {
    const shapes = labels ? labelsOf(frame) : [];
    const [label] = shapes.toSorted((a, b) => faceSize(b) - faceSize(a));
    all[label ? 'labelled' : 'unlabelled'].push({ ...frame, faces: [], label });
  }
  const wanted = params.images ?? Infinity;
  const labelled = draw(all.labelled, Math.min(wanted, MOST_LABELLED), seed);
  const unlabelled = draw(all.unlabelled, Math.min(wanted - labelled.length, MOST_UNLABELLED), seed);
  return { labelled, unlabelled };
}

function adviser(
  kernels: Kernels,
  pupil: Pupil,
  frames: Candidate[],
  { params }: Adapting,
): (frame: Candidate, view: View) => Advice {
  const { teacher: name, boxes } = params;
  const stronger = openTeacher(name, pupil);
  const boxesOf = boxes === undefined ? undefined : readBoxes(boxes);
  if (boxesOf && !frames.some((frame) => boxesOf(frame).length > 0)) throw noBoxMatches(boxes!);
  const teacher = new Teacher(kernels, loadDetector(kernels), pupil, stronger);
  return (frame, view) => teacher.advise(view, boxesOf?.(frame) ?? []);
}
