import type { FrameSource } from '../../contracts/job.ts';
import type { SdmOptions, StageReport } from '../../contracts/models.ts';
import { InputError } from '../../core/errors.ts';
import { poseOfShape } from '../../core/head-geometry/pose-from-landmarks.ts';
import {
  canEstimateYaw,
  isSide,
  maxTrainedYaw,
  trainedYawRange,
  VIEW_RANGES,
  yawOutside,
  type YawRange,
} from '../../core/models/interface/yaw-range.ts';
import { learnHiddenPast, type VisibilityLabel } from '../../core/models/multiview/hidden-points.ts';
import {
  cardOfViews,
  MULTIVIEW_DEFAULTS,
  OVERLAP,
  type MultiviewModel,
} from '../../core/models/multiview/model.ts';
import { placementInHead, sideShapes, squareBox } from '../../core/models/multiview/side-shapes.ts';
import type { SdmModel } from '../../core/models/sdm/fit/model.ts';
import type { RangedSdm } from '../../core/models/sdm/fit/sdm-view.ts';
import type { Frame, Skipped } from '../../core/records/frame.ts';
import { withoutSeen } from '../../core/seen/seen-data.ts';
import { mirrored } from '../../core/shapes/mean-shape.ts';
import { span, type Scheme } from '../../core/shapes/scheme.ts';
import { hasPoint, type Shape } from '../../core/shapes/shape.ts';
import { mediaName } from '../../formats/media/media-fault.ts';
import type { JobContext } from '../job-context.ts';
import { trainSdm } from './train-sdm.ts';
import {
  completeLabels,
  type LabelledImages,
  type TrainingImage,
  type TrainingLabels,
} from './training-labels.ts';

/** A view with fewer faces than this is not trained. */
const MIN_FACES = 10;

/** One labelled face. `yaw` is positive: `mirrored` says that it was turned to the right. */
export interface TurnedFace extends VisibilityLabel {
  image: TrainingImage;
  label: Shape;
  mirrored: boolean;
}

export function turnedFaces({ scheme, images }: LabelledImages, skipped: Skipped[]): TurnedFace[] {
  const points = span(0, scheme.pointCount - 1);
  return images.flatMap((image) =>
    image.labels.flatMap((label, i) => {
      const yaw = poseOfShape(label, scheme)?.yaw;
      if (yaw === undefined) {
        skipped.push({
          file: mediaName(image.media),
          reason: 'Its label has too few points to tell its pose.',
        });
        return [];
      }
      const unseen = points.filter((point) => image.hidden[i]!.includes(point) || !hasPoint(label, point));
      const hidden = new Set(unseen.map((point) => (yaw < 0 ? scheme.mirror![point]! : point)));
      return { image, label, mirrored: yaw < 0, yaw: Math.abs(yaw), hidden };
    }),
  );
}

/** The faces as if all were turned to the left. */
export function sideLabels(scheme: Scheme, faces: readonly TurnedFace[]): TrainingLabels {
  const { mean, whole } = sideShapes(
    faces.map((face) => (face.mirrored ? mirrored(face.label, scheme.mirror!) : face.label)),
    scheme,
  );
  const images = faces.map(({ image: { media, subject }, mirrored }, i) => ({
    media,
    subject,
    mirrored,
    labels: [whole[i]!],
    boxes: [squareBox(whole[i]!)],
  }));
  return { scheme, meanShape: mean, images };
}

/** The views that the faces fill. Each serves no turn that is much beyond those that it is shown. */
function filledViews(faces: readonly TurnedFace[]): (YawRange & { name: string })[] {
  const yaws = faces.map(({ yaw }) => yaw);
  return Object.entries(VIEW_RANGES)
    .filter(([, range]) => yaws.filter((yaw) => yawOutside(range, yaw) === 0).length >= MIN_FACES)
    .map(([name, { from, to }]) => ({ name, from, to: Math.min(to, maxTrainedYaw(yaws)) }));
}

/** Sorts the faces by the yaw of their labels, and trains one SDM for each view. */
export async function trainMultiView(
  labelled: LabelledImages,
  options: SdmOptions,
  context: JobContext<StageReport, Frame>,
  skipped: Skipped[],
  source: FrameSource,
  isWanted: (view: YawRange) => boolean = () => true,
): Promise<MultiviewModel> {
  const { scheme } = labelled;
  if (!scheme.mirror || !canEstimateYaw(scheme)) {
    throw new InputError(
      `One model for each view needs a scheme with mirror pairs whose points, the nose's tip among them, map to face68. ${scheme.id} is not one.`,
    );
  }
  const faces = turnedFaces(labelled, skipped);
  const ranges = filledViews(faces).filter(isWanted);
  if (!ranges.some(isSide)) {
    const turned = faces.filter(({ yaw }) => yawOutside(VIEW_RANGES.frontal, yaw) > 0).length;
    throw new InputError(
      `A side view needs ${MIN_FACES} labelled faces, and only ${turned} of these are turned by more than ` +
        `${VIEW_RANGES.frontal.to}°. Add side views, such as synthesised ones, or train a single model.`,
    );
  }
  const views: RangedSdm[] = [];
  for (const { name, ...range } of ranges) {
    const own = faces.filter(({ yaw }) => yawOutside(range, yaw) <= OVERLAP);
    const settings = { ...options, scheme: scheme.id, mirror: isSide(range) ? false : options.mirror };
    const labels = isSide(range)
      ? sideLabels(scheme, own)
      : completeLabels(
          { scheme, images: own.map(({ image, label }) => ({ ...image, labels: [label] })) },
          settings,
        );
    const naming: typeof context = {
      ...context,
      progress: (progress) => context.progress({ ...progress, step: `${progress.step} (${name} view)` }),
      send: () => Promise.resolve(),
    };
    const model = await trainSdm(labels, settings, naming, skipped, source);
    if (isSide(range)) model.placements.detected = placementInHead(model.meanShape, scheme);
    views.push({ ...range, model });
  }
  const used = faces.filter(({ yaw }) => ranges.some((range) => yawOutside(range, yaw) <= OVERLAP));
  const card = cardOfViews(views, used.length);
  for (const { model } of views) model.card = withoutSeen(model.card);
  await context.send(card.stageErrors.map((nme, k) => ({ stage: k + 1, nme })));
  const settings = { ...MULTIVIEW_DEFAULTS };
  return { card, settings, views, hiddenPast: learnHiddenPast(faces, scheme.pointCount) };
}

/** One SDM for all of the faces, whose card says how far they were turned. */
export async function trainSingleView(
  ...[labelled, options, context, skipped, source]: Parameters<typeof trainMultiView>
): Promise<SdmModel> {
  const labels = completeLabels(labelled, options);
  const model = await trainSdm(labels, options, context, skipped, source);
  const views = trainedYawRange(
    labels.images.flatMap((image) => image.labels),
    labels.scheme,
  );
  return { ...model, card: { ...model.card, views } };
}
