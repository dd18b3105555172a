/** Runs a decoder on a file, so that a job can name the file if the decoder crashes. */
export type Reading = <T>(file: string, read: () => Promise<T>) => Promise<T>;

export interface ScanHooks {
  /** Stops the search for labels, which comes before the first finding. */
  signal?: AbortSignal;
  /** Receives the number of records of annotation files that the search has read. */
  progress?(records: number): void;
  reading?: Reading;
}
