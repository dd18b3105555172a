import { InputError } from '../errors.ts';
import { counted } from '../wording.ts';

const SPLIT =
  /(?<![a-z])(?:test(?:ing)?|val(?:id(?:ation)?)?|dev|eval(?:uation)?|h[eo]ld[-_ ]?out)(?:set)?(?![a-z])/i;
/** Stricter, since a folder may be named for anything. */
const FOLDER = /^(?:test|val|valid|validation)(?:ing)?[-_ ]?(?:set|data|\d{4})?$/i;

/** Whether a split of this name is kept for scoring: `test`, `val`, `hold-out`. */
export function isHeldOutSplit(name: string): boolean {
  return SPLIT.test(name) && !/train/i.test(name);
}

/** The folder in a relative path that marks its file as test or validation data, if one does. */
export function heldOutFolder(path: string): string | undefined {
  return path
    .split(/[\\/]/)
    .slice(0, -1)
    .find((folder) => FOLDER.test(folder));
}

export function heldOutFrames(heldOut: Record<string, number>): string {
  const parts = Object.entries(heldOut).map(
    ([split, frames]) => `${counted(frames, 'labelled frame')} of the ${split} split`,
  );
  return new Intl.ListFormat('en').format(parts);
}

export function heldOutLines(heldOut: Record<string, number>): string[] {
  return Object.keys(heldOut).length > 0
    ? [`Left out ${heldOutFrames(heldOut)}, to keep them for scoring.`]
    : [];
}

export function onlyHeldOut(heldOut: Record<string, number>): InputError {
  return new InputError(
    `There is nothing to train on but ${heldOutFrames(heldOut)}, kept for scoring. To train on them all the same, add --all-splits.`,
  );
}
