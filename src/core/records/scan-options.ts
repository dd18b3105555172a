/** What the user may specify when a folder is read. */
export interface ScanOptions {
  /** The number that the labels give the first pixel, in place of the format's usual one. */
  origin?: 0 | 1;
  /** Added to a label's frame number before it is matched to an image. */
  frameOffset?: number;
  /** Names subject and sequence from a file's relative path, as in `{subject}_{sequence}_*`. */
  pattern?: string;
  /** The labels' scheme, in place of the one that their number of points suggests. */
  scheme?: string;
  /** List images and videos only, opening no label file. */
  ignoreLabels?: boolean;
}
