import { refined } from '../../core/models/sdm/adapt/personal.ts';
import { PseudoLabeller, type PseudoLabel } from '../../core/models/sdm/adapt/pseudo-labeller.ts';
import { faceSize } from '../../core/editing/face-size.ts';
import { unwarped, type WarpedImage } from '../../core/features/face-features.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import type { Kernels } from '../../core/kernels/kernels.ts';
import { learnerFor, type AnyStudy } from '../../core/models/learner.ts';
import type { GreyImage } from '../../core/records/frame.ts';
import type { SdmModel } from '../../core/models/sdm/fit/model.ts';
import { schemeById } from '../../core/shapes/schemes.ts';
import type { MultiviewModel } from '../../core/models/multiview/model.ts';
import { readBoxes } from '../../formats/labels/boxes.ts';
import { decodedFrames } from '../decoded-frames.ts';
import { framesOf, withoutLabels } from '../frames.ts';
import { loadDetector } from '../models/detector.ts';
import { labelReader } from '../models/labelled-frames.ts';
import { adaptedKey } from '../models/picture-key.ts';
import { openTeacher } from '../models/teacher-model.ts';
import { noBoxMatches } from '../models/tracking-pool.ts';
import { loadKernels } from '../resources.ts';
import { sampleInOrder, type AdaptRun, type Candidate } from './adapt-run.ts';

/** More are sampled: they would add little, and every fit compares its face with each of them. */
const MAX_LABELLED = 256;
const MAX_UNLABELLED = 64;

type Pupil = SdmModel | MultiviewModel;

/** Learns from the teacher first, so that real labels have the last word. */
export async function adaptAuto(model: Pupil, run: AdaptRun): Promise<Pupil> {
  const { labelled, unlabelled } = await candidatesOf(model, run);
  const kernels = loadKernels();
  const pyramid = new Pyramid(kernels);
  const taught = async (
    student: Pupil,
    frames: Candidate[],
    labelOf: (frame: Candidate, view: WarpedImage) => PseudoLabel,
  ): Promise<Pupil> => {
    const learner = learnerFor(kernels, student);
    const studies: AnyStudy[] = [];
    const total = labelled.length + unlabelled.length;
    for await (const decoded of decodedFrames<GreyImage, Candidate>(frames, run.context)) {
      if ('fault' in decoded) {
        run.record(decoded.frame, decoded, total);
        continue;
      }
      const { frame, image } = decoded;
      const view = unwarped(pyramid.load(image));
      const advice = labelOf(frame, view);
      const outcome = 'label' in advice ? learner.study(view, advice.label) : advice;
      if ('study' in outcome) studies.push(outcome.study);
      run.record(frame, 'study' in outcome ? { key: adaptedKey(image, frame) } : outcome, total);
    }
    return learner.taught(studies);
  };
  // Whoever takes the trouble to label faces wants the best fit more than the fastest.
  if (labelled.length > 0) model = refined(model);
  if (unlabelled.length > 0)
    model = await taught(model, unlabelled, pseudoLabellerFor(kernels, model, unlabelled, run));
  return labelled.length > 0 ? taught(model, labelled, ({ label }) => ({ label: label! })) : model;
}

async function candidatesOf(
  { card }: Pupil,
  { params, context, skipped }: AdaptRun,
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
  const labelled = sampleInOrder(all.labelled, Math.min(wanted, MAX_LABELLED), seed);
  const unlabelled = sampleInOrder(all.unlabelled, Math.min(wanted - labelled.length, MAX_UNLABELLED), seed);
  return { labelled, unlabelled };
}

function pseudoLabellerFor(
  kernels: Kernels,
  student: Pupil,
  frames: Candidate[],
  { params }: AdaptRun,
): (frame: Candidate, view: WarpedImage) => PseudoLabel {
  const { teacher: name, boxes } = params;
  const stronger = openTeacher(name, student);
  const boxesOf = boxes === undefined ? undefined : readBoxes(boxes);
  if (boxesOf && !frames.some((frame) => boxesOf(frame).length > 0)) throw noBoxMatches(boxes!);
  const teacher = new PseudoLabeller(kernels, loadDetector(kernels), student, stronger);
  return (frame, view) => teacher.label(view, boxesOf?.(frame) ?? []);
}
