import { sep } from 'node:path';
import { foldName } from '../folder.ts';

function words(list: string): RegExp {
  return new RegExp(`(?<!\\p{L})(?:${list})(?!\\p{L})`, 'giu');
}

const MEDIA = words('images?|imgs?|jpe?gs?|pngs?|photos?|pictures?|pics|frames|videos?|clips');
const LABELS = words(
  'labels?|annots?|annotations?|anno|landmarks?|keypoints|points|pts|asf|ljson|shapes|markup|gt|ground[-_ ]?truth|processed',
);
const SPLIT = /^(?:train|test|val|valid|validation)(?:ing)?[-_ ]?(?:set|\d{4})?$/i;

/** The parts of 300-W. Helen is also a person's name, so it counts only above its own `trainset` or `testset`. */
const PART_OF_300W = /^(?:300-?w|afw|ibug|lfpw|0[12]_(?:in|out)door|helen(?=\/(?:train|test)set$))(?:\/|$)/i;

/** `annot`, `muct-landmarks`. */
export function namesLabels(folderName: string): boolean {
  return folderName.search(LABELS) >= 0;
}

/** `jpg`, `WFLW_images`, `train2017`: a part of a dataset, whose labels may be beside it. */
export function namesPartOfDataset(folderName: string): boolean {
  return folderName.search(MEDIA) >= 0 || SPLIT.test(folderName);
}

/** What a folder's name says besides the kind of its files: `s1` of `s1_images`, nothing of `jpg`. */
function ownName(folderName: string): string {
  const rest = folderName.replace(MEDIA, '').replace(LABELS, '');
  return rest === folderName ? rest : rest.replace(/^[-_. ]+|[-_. ]+$/g, '');
}

/** Equal for `a/images/s1` and `a/labels/s1`, for `s1` and `s1/annot`, for `s1_img` and `s1_pts`. */
export function folderKey(path: string): string {
  return foldName(path.split(sep).map(ownName).filter(Boolean).join('/'));
}

/** The same without the folders that name labels, whatever else they say: equal for `s1` and `s1/points_20`. */
export function keyWithoutLabels(path: string): string {
  return folderKey(
    path
      .split(sep)
      .filter((name) => !namesLabels(name))
      .join(sep),
  );
}

/** `s1_pts` and `s2`, or `001` and `002`: two of a series, such as two subjects, whose files may well share names. */
export function areOfOneSeries(folderName: string, otherName: string): boolean {
  const [own, other] = [ownName(folderName), ownName(otherName)];
  const isNamed = /\p{L}/u.test(own) || own === folderName;
  return isNamed && own !== other && own.replace(/\d+/g, '0') === other.replace(/\d+/g, '0');
}

/** The folders of a relative path that may name a subject or a sequence. */
export function namingFolders(folderNames: string[]): string[] {
  return folderNames.flatMap((name, i) => {
    const own = ownName(name);
    if (!own || SPLIT.test(own) || PART_OF_300W.test(folderNames.slice(i, i + 2).join('/'))) return [];
    return /^\d+$/.test(own) ? [name] : [own];
  });
}
