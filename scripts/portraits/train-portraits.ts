import { triangulate, type Triangle } from '../../src/core/image/piecewise-affine.ts';
import { coveredPixels, type Picture, type TextureFrame } from '../../src/core/image/texture.ts';
import { dot } from '../../src/core/linalg/dot.ts';
import { coefficientsOf, meanOf } from '../../src/core/linalg/pca.ts';
import {
  appearanceOf,
  type Appearance,
  type AppearanceModel,
} from '../../src/core/models/aam/appearance-model.ts';
import { invert, transformPoint, transformShape } from '../../src/core/shapes/affine.ts';
import { face68 } from '../../src/core/shapes/face-schemes.ts';
import { meanShapeOf } from '../../src/core/shapes/mean-shape.ts';
import { fitSimilarity } from '../../src/core/shapes/procrustes.ts';
import { span } from '../../src/core/shapes/scheme.ts';
import { distance, pointAt, selectPoints, type Point, type Shape } from '../../src/core/shapes/shape.ts';
import { smoothstep, signedDistance } from '../../src/core/synthesis/portraits/curves.ts';
import { labelsOf, meshOf } from './london-mesh.ts';
import { sampleTexture, trainAppearanceModel } from './train-appearance.ts';
import * as portrait from '../../src/core/synthesis/portraits/portrait.ts';

/** A photograph with a `face68` fit. */
export interface FittedPhoto {
  photo: Picture;
  fit: Shape;
}

export interface TrainingSubject {
  london: Shape;
  neutral: FittedPhoto;
  smiling: FittedPhoto;
}

/** Far fewer than there are subjects, so that each mode blends many people. */
const MODES = { shape: 14, texture: 12, combined: 26 };
/** The points that a smile leaves where they are. */
const RIGID_POINTS = [0, 1, 15, 16, 27, 28, 29, 36, 39, 42, 45];
const TONE_QUANTILES = [0.03, 0.97];

function meanShape(shapes: Shape[]): Float32Array {
  return meanOf(shapes.map((shape) => Float32Array.from(shape)));
}

/** The lips are parted first, so that no triangle joins them across the mouth. */
function trianglesOf(mean: Float32Array): Triangle[] {
  const parted = Float64Array.from(mean);
  for (const point of portrait.MOUTH.upper) parted[2 * point + 1]! -= 0.008;
  for (const point of portrait.MOUTH.lower) parted[2 * point + 1]! += 0.008;
  const triangles = triangulate(parted);
  for (const opening of [...portrait.EYES, portrait.MOUTH]) {
    const inside = triangles.filter((triangle) => portrait.isInside(opening, triangle));
    if (inside.length !== portrait.rimOf(opening).length - 2)
      throw new Error(`The mesh does not follow the rim through point ${opening.corners[0]}.`);
  }
  return triangles;
}

/** Spreads the motion of the 68 labels over the face by inverse-distance weights. */
function withLabelsMoved(mesh: Shape, motion: Shape): Shape {
  const { MOUTH, EYES, pointsOf } = portrait;
  const moved = mesh.slice();
  const follow = (point: number, sources: number[], share = 1): void => {
    const weights = sources.map(
      (source) => (distance(pointAt(mesh, point), pointAt(mesh, source)) + 1e-6) ** -3,
    );
    const total = weights.reduce((sum, weight) => sum + weight);
    for (const axis of [0, 1]) {
      const shifts = sources.map((source) => motion[2 * source + axis]!);
      moved[2 * point + axis] = mesh[2 * point + axis]! + (share * dot(weights, shifts)) / total;
    }
  };
  for (const group of ['labels', 'lashes', 'skin', 'ears'] as const)
    for (const point of pointsOf(group)) follow(point, pointsOf('labels'));
  for (const { corners, upper, lower } of [MOUTH, ...EYES]) {
    for (const edge of [upper, lower]) {
      const sources = [...corners, ...edge.filter((point) => point < face68.pointCount)];
      for (const point of edge) follow(point, sources);
    }
  }
  return moved;
}

/** The smiling photographs have no points: the neutral mesh moves as the fit does between the two. */
function smileOf({ neutral, smiling }: TrainingSubject, mesh: Shape): { moved: Shape; inPhoto: Shape } {
  const toSmiling = fitSimilarity(
    selectPoints(neutral.fit, RIGID_POINTS),
    selectPoints(smiling.fit, RIGID_POINTS),
  );
  const motion = transformShape(invert(toSmiling), smiling.fit).map((value, i) => value - neutral.fit[i]!);
  const moved = withLabelsMoved(mesh, motion);
  return { moved, inPhoto: transformShape(toSmiling, moved) };
}

/** For each value of a texture: 1 on the face's skin, fading to 0 at its outline, lips and eyes. */
function skinOf(frame: TextureFrame): number[] {
  const outline = (points: number[]): Point[] => portrait.placesOf(frame.reference, points);
  const face = outline([...span(0, 16), ...span(26, 17)]);
  const features = [span(48, 59), ...portrait.EYES.map(portrait.rimOf)].map(outline);
  return coveredPixels(frame).flatMap((pixel) => {
    const point = { x: pixel % frame.width, y: Math.floor(pixel / frame.width) };
    const intoFeature = Math.max(...features.map((feature) => signedDistance(feature, point)));
    const weight = smoothstep(0, 12, signedDistance(face, point)) * smoothstep(0, -5, intoFeature);
    return [weight, weight, weight];
  });
}

function toneOf(model: AppearanceModel, faces: Appearance[], skin: number[]): portrait.PortraitModel['tone'] {
  const area = skin.reduce((sum, weight) => sum + weight);
  const lightness = ({ texture }: Appearance): number =>
    (dot(skin, texture) - dot(skin, model.texture.mean)) / area;
  const tones = faces.map(lightness).sort((a, b) => a - b);
  const [low, high] = TONE_QUANTILES.map((share) => tones[Math.floor(share * tones.length)]!);
  const slopes = model.combined.modes.map((_, mode, modes) =>
    lightness(
      appearanceOf(
        model,
        modes.map((_, other) => Number(other === mode)),
      ),
    ),
  );
  return { range: [low!, high!], slopes };
}

interface TrainedPortraits {
  model: portrait.PortraitModel;
  /** For each subject, the weight of their own photograph in the model's nearest texture to it. */
  ownShares: number[];
}

export function trainPortraits(subjects: readonly TrainingSubject[], terms: string): TrainedPortraits {
  const labels = subjects.map(({ london }) => portrait.shapeOf(labelsOf(london)));
  const meanLabels = meanShapeOf(labels, face68);
  const meshes = subjects.map((subject, i) => {
    const fromFace = fitSimilarity(meanLabels, labels[i]!);
    const inPhoto = meshOf(subject.london, subject.neutral.photo, (point) => transformPoint(fromFace, point));
    const smile = smileOf(subject, inPhoto);
    const aligned = (shape: Shape): Shape => transformShape(invert(fromFace), shape);
    return { ...subject, inPhoto, shape: aligned(inPhoto), smile, smileShape: aligned(smile.moved) };
  });
  const mean = meanShape(meshes.map(({ shape }) => shape));
  const triangles = trianglesOf(mean);
  const frame = portrait.textureFrameOf(mean, triangles);
  const textureOf = ({ photo }: FittedPhoto, shape: Shape): Float32Array =>
    sampleTexture(frame, photo, shape).map(portrait.toLogarithm);

  const faces = meshes.map(({ shape, neutral, inPhoto }): Appearance => ({
    shape,
    texture: textureOf(neutral, inPhoto),
  }));
  const appearance = trainAppearanceModel(faces, MODES);
  const smileTexture = meanOf(meshes.map(({ smiling, smile }) => textureOf(smiling, smile.inPhoto)));
  const skin = skinOf(frame);
  const smile = {
    shape: meanShape(meshes.map(({ smileShape }) => smileShape)).map((value, i) => value - mean[i]!),
    // Lips and eyes are not aligned well enough in the smiles to be learnt from.
    texture: smileTexture.map((value, i) => skin[i]! * (value - appearance.texture.mean[i]!)),
  };
  const coefficients = faces.map(({ texture }) => coefficientsOf(appearance.texture, texture));
  return {
    model: { appearance, triangles, smile, tone: toneOf(appearance, faces, skin), terms },
    ownShares: coefficients.map((own) => (1 + dot(own, own)) / subjects.length),
  };
}
