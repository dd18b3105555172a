/** A file or a folder that is read, and that no output may replace. */
export interface Source {
  path: string;
  /** Set if a library has it as a dataset. `importedAt` is null until an import has run to its end. */
  dataset?: { name: string; importedAt: number | null };
}
