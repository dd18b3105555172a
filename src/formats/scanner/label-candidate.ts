import type { Labels } from '../labels/label-format.ts';

/** A label file's word on one image, video or archive. */
export interface LabelCandidate {
  /** The document, or the folder of sidecars. A picture takes all its labels from one source. */
  source: string;
  format: string;
  /** The file to name if the labels are bad. */
  file: string;
  /** The member that it labels, in an archive. */
  entry?: string;
  /** For labels that are not read yet. */
  boxesOnly?: boolean;
  fromTracker?: boolean;
  labels: Labels | (() => Labels[]);
}

/** Throws if the file cannot be read. */
export function labelsOf({ labels }: Pick<LabelCandidate, 'labels'>): Labels[] {
  return typeof labels === 'function' ? labels() : [labels];
}
