import { InputError } from '../../core/errors.ts';
import type { Face } from '../../core/records/frame.ts';
import type { ScanOptions } from '../../core/records/scan-options.ts';
import { schemeById } from '../../core/shapes/schemes.ts';
import { pointAt, pointCount } from '../../core/shapes/shape.ts';
import { counted } from '../../core/wording.ts';
import type { Labels } from '../labels/label-format.ts';
import { turnFace, type Orientation } from '../labels/orientation.ts';
import { readImageHeader } from '../media/image-header.ts';
import { mediaKind } from '../../core/records/media-kind.ts';

const MAY_BE_ROTATED = /\.(?:jpe?g|tiff?|webp|png|avif)$/i;

/** Whether most faces have their eye line within 45° of level, left eye first. Undefined if none has eyes. */
function standsUpright(faces: Face[]): boolean | undefined {
  let votes: number | undefined;
  for (const { landmarks } of faces) {
    const corners = landmarks && schemeById(landmarks.scheme).eyeCorners;
    if (!corners) continue;
    const [left, right] = [pointAt(landmarks.points, corners[0]), pointAt(landmarks.points, corners[3])];
    const lead = right.x - left.x - Math.abs(right.y - left.y);
    if (!Number.isNaN(lead)) votes = (votes ?? 0) + Math.sign(lead);
  }
  return votes === undefined ? undefined : votes > 0;
}

/**
 * Some tools apply an image's EXIF rotation and some do not, and few files say which. In order, the
 * evidence is: what the file states; the grid in which the faces stand upright; the width that the file
 * gives; the habit of the format's own tools. The image is opened only if the answer could be "stored".
 */
async function upright(faces: Face[], labels: Labels, image: string): Promise<Face[]> {
  if (labels.grid === 'upright' || !MAY_BE_ROTATED.test(image)) return faces;
  const standing = labels.grid ? false : standsUpright(faces);
  if (standing ?? (!labels.usualGrid && !labels.width)) return faces;
  // An image that cannot be opened is reported when it is decoded; its labels are kept.
  const header = await readImageHeader(image).catch(() => undefined);
  if (!header || header.orientation === 1) return faces;
  const turned = faces.map((face) => turnFace(face, 'upright', header));
  return labels.grid === 'stored' || standsUpright(turned) || declaresStored(labels, header) ? turned : faces;
}

function declaresStored({ width, usualGrid }: Labels, header: Orientation): boolean {
  const telling = width && header.orientation >= 5 && header.width !== header.height;
  return telling ? width === header.height : usualGrid === 'stored';
}

function moved(face: Face, move: (value: number, axis: number) => number): Face {
  const { landmarks, box } = face;
  return {
    ...(landmarks && {
      landmarks: { ...landmarks, points: landmarks.points.map((value, i) => move(value, i % 2)) },
    }),
    ...(box && { box: { ...box, x: move(box.x, 0), y: move(box.y, 1) } }),
  };
}

function inScheme(face: Face, id: string): Face {
  if (!face.landmarks) return face;
  const [count, expected] = [pointCount(face.landmarks.points), schemeById(id).pointCount];
  if (count !== expected)
    throw new InputError(`It has ${counted(count, 'point')}, but ${id} has ${expected}.`);
  return { ...face, landmarks: { ...face.landmarks, scheme: id } };
}

/** A file's faces in our coordinates: 0-based pixels of the upright picture. */
export async function placeFaces(
  labels: Labels,
  path: string,
  { origin, scheme }: ScanOptions,
): Promise<Face[]> {
  let faces = scheme ? labels.faces.map((face) => inScheme(face, scheme)) : labels.faces;
  if (faces.length === 0) return faces;
  const isImage = mediaKind(path) === 'image';
  if (labels.fractions) {
    if (!isImage) throw new InputError('Its points are fractions of a size, which is read for images only.');
    const { width, height } = await readImageHeader(path);
    faces = faces.map((face) => moved(face, (value, axis) => value * (axis === 0 ? width : height)));
  }
  const shift = origin === undefined ? 0 : (labels.origin ?? 0) - origin;
  if (shift !== 0) faces = faces.map((face) => moved(face, (value) => value + shift));
  return isImage && !labels.fractions ? upright(faces, labels, path) : faces;
}
