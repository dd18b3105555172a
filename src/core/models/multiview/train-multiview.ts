import { InputError } from '../../errors.ts';
import { poseOfShape } from '../../head-geometry/pose-from-landmarks.ts';
import { withoutSeen } from '../../seen/seen-data.ts';
import { mirrored } from '../../shapes/mean-shape.ts';
import { span, type Scheme } from '../../shapes/scheme.ts';
import { hasPoint, type Shape } from '../../shapes/shape.ts';
import {
  completeLabels,
  type LabelledImages,
  type TrainingHost,
  type TrainingImage,
  type TrainingLabels,
} from '../interface/training.ts';
import {
  canEstimateYaw,
  isSide,
  maxTrainedYaw,
  VIEW_RANGES,
  yawOutside,
  type YawRange,
} from '../interface/yaw-range.ts';
import { learnHiddenPast, type VisibilityLabel } from '../sdm/fit/hidden-points.ts';
import type { RangedSdm } from '../sdm/fit/sdm-view.ts';
import { trainSdm, type SdmOptions } from '../sdm/train/train-sdm.ts';
import { cardOfViews, MULTIVIEW_DEFAULTS, OVERLAP, type MultiviewModel } from './model.ts';
import { placementInHead, sideShapes, squareBox } from './side-shapes.ts';

/** A view with fewer faces than this is not trained. */
const MIN_FACES = 10;

/** One labelled face. `yaw` is positive: `mirrored` says that it was turned to the right. */
export interface TurnedFace extends VisibilityLabel {
  image: TrainingImage;
  label: Shape;
  mirrored: boolean;
}

export function turnedFaces({ scheme, images }: LabelledImages, host: TrainingHost): TurnedFace[] {
  const points = span(0, scheme.pointCount - 1);
  return images.flatMap((image) =>
    image.labels.flatMap((label, i) => {
      const yaw = poseOfShape(label, scheme)?.yaw;
      if (yaw === undefined) {
        host.skip(image.media, 'Its label has too few points to tell its pose.');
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
export async function trainMultiview(
  labelled: LabelledImages,
  options: SdmOptions,
  host: TrainingHost,
  isWanted: (view: YawRange) => boolean = () => true,
): Promise<MultiviewModel> {
  const { scheme } = labelled;
  if (!scheme.mirror || !canEstimateYaw(scheme)) {
    throw new InputError(
      `One model for each view needs a scheme with mirror pairs whose points, the nose's tip among them, map to face68. ${scheme.id} is not one.`,
    );
  }
  const faces = turnedFaces(labelled, host);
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
    const model = await trainSdm(labels, settings, {
      ...host,
      progress: (step, done, total) => host.progress(`${step} (${name} view)`, done, total),
      reportStages: () => Promise.resolve(),
    });
    if (isSide(range)) model.placements.detected = placementInHead(model.meanShape, scheme);
    views.push({ ...range, model });
  }
  const used = faces.filter(({ yaw }) => ranges.some((range) => yawOutside(range, yaw) <= OVERLAP));
  const card = cardOfViews(views, used.length);
  for (const { model } of views) model.card = withoutSeen(model.card);
  await host.reportStages(card.stageErrors);
  const settings = { ...MULTIVIEW_DEFAULTS };
  return { card, settings, views, hiddenPast: learnHiddenPast(faces, scheme.pointCount) };
}
