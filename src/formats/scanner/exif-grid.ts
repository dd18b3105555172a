/** Some tools apply an image's EXIF rotation before it is labelled and some do not, and few label files say which. */
import type { Face } from '../../core/records/frame.ts';
import type { Size } from '../../core/shapes/pixel-aspect.ts';
import { schemeById } from '../../core/shapes/schemes.ts';
import { pointAt, presentPoints, type Point } from '../../core/shapes/shape.ts';
import { GRIDS, type Grid, type Labels } from '../labels/label-format.ts';
import { turnFace, type Orientation } from '../labels/orientation.ts';
import { readImageHeader } from '../media/image-header.ts';

const MAY_BE_ROTATED = /\.(?:jpe?g|jfif|tiff?|webp|png|avif|hei[cf])$/i;
const MAX_SAMPLES = 2000;
const BY_EYES =
  'The photo has an EXIF rotation, and its labels do not say whether they were made before it. They were turned with the photo, which makes the eyes level.';
const NO_EVIDENCE =
  'The photo has an EXIF rotation, and its labels do not say whether they were made before it. They were taken to be of the upright photo.';

/** A labelled picture of the dataset. */
export interface Sample {
  format: string;
  path: string;
  labels: () => Labels[];
}

/** Returns the header of a photo that has an EXIF rotation. An unreadable photo is reported when it is decoded. */
async function rotationOf(path: string): Promise<Orientation | undefined> {
  const header = MAY_BE_ROTATED.test(path) ? await readImageHeader(path).catch(() => undefined) : undefined;
  return header?.orientation === 1 ? undefined : header;
}

/** Returns the faces in the upright picture, given that their coordinates are in `grid`. */
function readAs(grid: Grid, faces: Face[], header: Orientation): Face[] {
  return grid === 'upright' ? faces : faces.map((face) => turnFace(face, 'upright', header));
}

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

function gridByEyes(faces: Face[], header: Orientation): Grid | undefined {
  return GRIDS.find((grid) => standsUpright(readAs(grid, faces, header)));
}

export function placedPoints({ landmarks }: Face): Point[] {
  return landmarks ? presentPoints(landmarks.points).map((point) => pointAt(landmarks.points, point)) : [];
}

/** The share of the points that lie beyond the picture's edge. */
export function shareOutside(points: Point[], { width, height }: Size): number {
  return points.filter(({ x, y }) => x < -1 || y < -1 || x > width || y > height).length / points.length;
}

/** Chooses the grid that alone has all points in the picture, or else the one whose width the file gives. */
function gridBySize({ faces, width }: Labels, header: Orientation): Grid | undefined {
  if (header.orientation < 5 || header.width === header.height) return undefined;
  const [upright, stored] = GRIDS.map((grid) =>
    shareOutside(readAs(grid, faces, header).flatMap(placedPoints), header),
  ) as [number, number];
  // A face at the picture's edge may well have a few points outside it.
  if (Math.min(upright, stored) === 0 && Math.max(upright, stored) > 1 / 4)
    return upright ? 'stored' : 'upright';
  return width === header.width ? 'upright' : width === header.height ? 'stored' : undefined;
}

/** Counts which grid the labelled pictures of one format suggest. */
class GridVotes {
  private readonly bySize = { upright: 0, stored: 0 };
  private readonly byEyes = { upright: 0, stored: 0 };
  /** Among pictures with no rotation, this is the number with faces on their side, less the number upright. */
  private lying = 0;

  add(labels: Labels, header: Orientation | undefined): void {
    if (labels.grid || labels.fractions) return;
    if (!header) {
      const standing = standsUpright(labels.faces);
      if (standing !== undefined) this.lying += standing ? -1 : 1;
      return;
    }
    const [size, eyes] = [gridBySize(labels, header), gridByEyes(labels.faces, header)];
    if (size) this.bySize[size]++;
    if (eyes) this.byEyes[eyes]++;
  }

  majority(): { grid: Grid; note?: string } | undefined {
    const winner = (votes: Record<Grid, number>, least: number): Grid | undefined =>
      GRIDS.find((grid) => votes[grid] >= Math.max(least, (2 / 3) * (votes.upright + votes.stored)));
    const [size, eyes] = [winner(this.bySize, 1), winner(this.byEyes, 2)];
    // One photo is enough to leave the others' labels as they are, but not to turn them.
    if (size === 'upright' || (size && this.bySize.stored > 1)) return { grid: size };
    if (this.lying > 0) return { grid: 'upright', note: NO_EVIDENCE };
    return eyes && { grid: eyes, note: eyes === 'stored' ? BY_EYES : undefined };
  }
}

/** Decides, for each rotated photo of one scan, whether its labels are in stored or in upright pixels. */
export class ExifGrids {
  private readonly samples: () => AsyncIterable<Sample>;
  private votesByFormat: Promise<Map<string, GridVotes>> | undefined;

  /** `samples` is called at most once, and only if a photo's own labels leave doubt. */
  constructor(samples: () => AsyncIterable<Sample>) {
    this.samples = samples;
  }

  /**
   * Returns the labels in the upright photo. In order, the evidence is: what the file states; the photo's size; the
   * format's own tool; the dataset's other photos; and last this photo's eye line, which misleads for a person who
   * lies down.
   */
  async upright(labels: Labels, header: Orientation, format: string): Promise<Labels> {
    if (labels.grid === 'upright' || header.orientation === 1) return labels;
    const stated = labels.grid ?? gridBySize(labels, header) ?? labels.usualGrid;
    const voted = stated
      ? undefined
      : (await (this.votesByFormat ??= this.countVotes())).get(format)?.majority();
    const own = gridByEyes(labels.faces, header);
    const grid = stated ?? voted?.grid ?? own ?? 'upright';
    const ownNote = own ? own === 'stored' && BY_EYES : NO_EVIDENCE;
    const note = !stated && (voted ? voted.note : ownNote);
    const faces = readAs(grid, labels.faces, header);
    return { ...labels, faces, unused: note ? [...(labels.unused ?? []), note] : labels.unused };
  }

  private async countVotes(): Promise<Map<string, GridVotes>> {
    const votesByFormat = new Map<string, GridVotes>();
    let seen = 0;
    for await (const { format, path, labels } of this.samples()) {
      const votes = votesByFormat.get(format) ?? new GridVotes();
      votesByFormat.set(format, votes);
      const header = await rotationOf(path);
      try {
        for (const record of labels()) votes.add(record, header);
      } catch {
        // A broken label is reported when its own picture is read.
      }
      if (++seen === MAX_SAMPLES) break;
    }
    return votesByFormat;
  }
}
