import { Decoder, Encoder } from '@msgpack/msgpack';
import { faceOf, faceToJson } from '../../contracts/face-json.ts';
import type { FaceJson } from '../../contracts/library.ts';
import { InputError } from '../../core/errors.ts';
import { landmarksOf, type Face, type Landmarks, type Values } from '../../core/records/frame.ts';
import { schemeById } from '../../core/shapes/schemes.ts';
import type { Box } from '../../core/shapes/shape.ts';

/** A frame's faces are stored as a MessagePack array of these. Points are little-endian doubles. */
interface Packed {
  scheme?: string;
  points?: Uint8Array;
  hidden?: number[];
  box?: Box;
  confidence?: number;
  /** Each confidence is stored in 255ths. */
  pointConfidence?: Uint8Array;
  id?: number;
  values?: Values;
}

const encoder = new Encoder({ ignoreUndefined: true });
const decoder = new Decoder();

/** Equal faces give equal bytes. */
export function packFaces(faces: readonly Face[]): Buffer {
  const packed = faces.map(({ landmarks, box, confidence, pointConfidence, id, values }) => ({
    scheme: landmarks?.scheme,
    points: landmarks?.points.map((value) => (Number.isFinite(value) ? value + 0 : NaN)),
    hidden: landmarks?.hidden?.length ? landmarks.hidden.toSorted((a, b) => a - b) : undefined,
    box: box && { x: box.x, y: box.y, width: box.width, height: box.height },
    confidence,
    pointConfidence:
      pointConfidence && new Uint8Array(pointConfidence.map((value) => Math.round(255 * value))),
    id,
    values,
  }));
  return Buffer.from(encoder.encodeSharedRef(packed));
}

export function unpackFaces(bytes: Uint8Array | null | undefined): Face[] {
  if (!bytes) return [];
  return (decoder.decode(bytes) as Packed[]).map(({ scheme, points, hidden, pointConfidence, ...rest }) => {
    if (!scheme || !points) return rest;
    const landmarks = { scheme, points: new Float64Array(new Uint8Array(points).buffer) };
    return {
      landmarks: hidden ? { ...landmarks, hidden } : landmarks,
      ...rest,
      ...(pointConfidence && {
        pointConfidence: new Float32Array(pointConfidence).map((value) => value / 255),
      }),
    };
  });
}

export function landmarksIn(bytes: Uint8Array | null | undefined): Landmarks[] {
  return landmarksOf({ faces: unpackFaces(bytes) });
}

export function facesAsJson(bytes: Uint8Array | null | undefined): FaceJson[] {
  return unpackFaces(bytes).map(faceToJson);
}

export function faceFromJson({ id, landmarks, box }: FaceJson): Face {
  if (!landmarks) {
    if (!box) throw new InputError('A face needs landmarks or a box.');
    return faceOf({ id, box });
  }
  const { scheme, points, hidden } = landmarks;
  const { pointCount } = schemeById(scheme);
  if (points.length !== 2 * pointCount) {
    throw new InputError(`Wrong point count: ${scheme} has ${pointCount} points, not ${points.length / 2}.`);
  }
  if (points.some((value, i) => (value === null) !== (points[i ^ 1] === null))) {
    throw new InputError('A missing point must have neither x nor y.');
  }
  if (hidden?.some((point) => point >= pointCount)) {
    throw new InputError(`A hidden point is not one of the ${pointCount} points of ${scheme}.`);
  }
  return faceOf({ id, landmarks, box });
}
