import type { Labels } from '../labels/label-format.ts';

/** The labels that one file offers for one image, video or archive. */
export interface LabelCandidate {
  /** The document, or the folder of sidecars. A picture takes all its labels from one source. */
  source: string;
  format: string;
  /** The file to name if the labels are bad. */
  file: string;
  /** The member of the archive that is labelled. */
  entry?: string;
  /** Says, before the labels are read, that they hold no landmarks. */
  boxesOnly?: boolean;
  fromTracker?: boolean;
  labels: Labels | (() => Labels[]);
}

/** Throws if the file cannot be read. */
export function labelsOf({ labels }: Pick<LabelCandidate, 'labels'>): Labels[] {
  return typeof labels === 'function' ? labels() : [labels];
}
