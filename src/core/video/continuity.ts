import { withEntry, type Frame, type GreyImage, type Media } from '../records/frame.ts';
import { CUT, glanceAt, movement, type Glance } from './glance.ts';

/** Less than between any two posed photos of one sitting, and more than between most frames of a video. */
const CALM = 0.15;
/** So many calm steps in a row make a film of numbered images. */
const CALM_STEPS = 2;
/** A few damaged or excluded frames do not end a passage. */
const LONGEST_STEP = 4;

/** A photo is fitted on its own. A video's frame is the first of a passage, or goes on with one. */
export type Place = 'photo' | 'first' | 'next';

function isNumberedNext(before: Media, after: Media): boolean {
  const [a, b] = [before, after].map(({ path, entry }) => {
    const name = withEntry(path, entry);
    return /^(.*\D)(\d+)([^\d/\\]*\.\w+)$/s.exec(name);
  });
  return !!a && !!b && a[1] === b[1] && a[3] === b[3] && BigInt(a[2]!) + 1n === BigInt(b[2]!);
}

interface Shown {
  frame: Frame;
  image: GreyImage;
}

function areAlike(before: Shown, after: Shown): boolean {
  return (
    before.frame.subject === after.frame.subject &&
    before.image.width === after.image.width &&
    before.image.height === after.image.height
  );
}

function mayBeFilm(before: Shown, after: Shown): boolean {
  const [a, b] = [before.frame.media, after.frame.media];
  return areAlike(before, after) && a.frame === undefined && b.frame === undefined && isNumberedNext(a, b);
}

/** For pictures of two files: whether a passage cannot lead from one to the other, whatever came earlier. */
export function startsAfresh(before: Shown, after: Shown): boolean {
  return !mayBeFilm(before, after) || movement(glanceAt(before.image), glanceAt(after.image)) > CUT;
}

/** Tells, frame after frame, which belong to a video or to an image sequence that truly is one. */
export class Continuity {
  private last: (Shown & { glance?: Glance }) | undefined;
  private calmSteps = 0;

  placeOf(frame: Frame, image: GreyImage): Place {
    const { last } = this;
    const { media } = frame;
    this.last = { frame, image };
    if (media.frame !== undefined) {
      const step = media.frame - (last?.frame.media.frame ?? NaN);
      return last &&
        areAlike(last, this.last) &&
        last.frame.media.path === media.path &&
        step >= 1 &&
        step <= LONGEST_STEP
        ? 'next'
        : 'first';
    }
    let moved = Infinity;
    if (last && mayBeFilm(last, this.last)) {
      this.last.glance = glanceAt(image);
      moved = movement(last.glance ?? glanceAt(last.image), this.last.glance);
    }
    if (this.calmSteps >= CALM_STEPS && moved <= CUT) return 'next';
    // Copies of one photo differ not at all.
    this.calmSteps = moved > 0 && moved < CALM ? this.calmSteps + 1 : 0;
    return this.calmSteps >= CALM_STEPS ? 'first' : 'photo';
  }
}
