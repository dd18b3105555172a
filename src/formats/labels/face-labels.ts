import { findScheme, schemeIdForCount } from '../../core/shapes/schemes.ts';
import { quoted } from '../text.ts';

/**
 * General annotation tools hold bodies, hands and cars beside faces. A label's name and points show it to be a whole
 * face, a part of one, another thing, or nothing certain.
 */
export type LabelMeaning = 'face' | 'part' | 'other' | 'unknown';

/** Fewer points than this may as well be a body's or a hand's, so their number alone shows nothing. */
const MIN_FACE_POINTS = 49;

function anyWord(words: string): RegExp {
  return new RegExp(`\\b(?:${words.replaceAll(/\s+/g, '|')})(?:e?s)?\\b`);
}

const FACE = /(?<!sur|inter)fac(?:e|ial)|(?<!fore)head(?!\s?(?:light|lamp|phone|set|rest))/;
const FACE_PART = anyWord(
  `jaw jawline chin cheek forehead brow eyebrow eye eyelid pupil iris nose nostril mouth lip ear
  outline contour oval`,
);
const LIMB = anyWord(`hand finger thumb palm wrist elbow arm shoulder torso hip leg knee ankle foot feet toe
  heel paw tail wheel`);
const THING = anyWord(`person people pedestrian human body pose animal dog cat horse bird car vehicle truck
  bicycle plate hair hat glasses`);
const OWN_SCHEME_ID = /-v\d+-[\da-f]{8}$/;

/** `leftEye_2` becomes `left eye `. */
function wordsOf(name: string): string {
  return name
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .replace(/\P{L}+/gu, ' ')
    .toLowerCase();
}

/** Our exports label each face with its scheme, which the reading library may not have. */
export function isSchemeId(label: string): boolean {
  return OWN_SCHEME_ID.test(label) || findScheme(label) !== undefined;
}

/** `count` is the number of points that shapes with this label have, and `pointNames` their names, if any. */
export function meaningOf(label: string, count = 0, pointNames: readonly string[] = []): LabelMeaning {
  if (isSchemeId(label)) return 'face';
  const [name, points] = [wordsOf(label), pointNames.map(wordsOf)];
  const facial = points.filter((point) => FACE_PART.test(point));
  if (points.some((point) => LIMB.test(point) && !FACE_PART.test(point))) return 'other';
  if (FACE_PART.test(name) && count < MIN_FACE_POINTS) return 'part';
  if (FACE.test(name) || 2 * facial.length > points.length) return 'face';
  if (LIMB.test(name)) return 'other';
  if (count >= MIN_FACE_POINTS && schemeIdForCount(count) !== `points${count}`) return 'face';
  return THING.test(name) ? 'other' : 'unknown';
}

/** Makes a test of whether a label is a face's. If some of a file's labels are plainly faces, the rest are not. */
export function faceTest(meanings: Iterable<LabelMeaning>): (meaning: LabelMeaning) => boolean {
  const plain = [...meanings].includes('face');
  return (meaning) => (plain ? meaning === 'face' : meaning !== 'other');
}

/** Is like `faceTest`, for formats that do not group parts. A lone part, such as the eyes, counts as the face. */
export function wholeFaceTest(meanings: readonly LabelMeaning[]): (meaning: LabelMeaning) => boolean {
  const isFace = faceTest(meanings);
  const inParts = meanings.filter((meaning) => meaning === 'part').length > 1;
  return (meaning) => isFace(meaning) && !(inParts && meaning === 'part');
}

/** A box has no points to show what it is, so its label must. */
export function isFaceBox(label: string | undefined): boolean {
  return !label || meaningOf(label) === 'face';
}

export function notAFace(shape: string, label: string): string {
  return `${shape} labelled ${quoted(label)} was not used, because it is not a whole face. If it is one, label it "face".`;
}
