/** Fitting a report's tables to a page. */
import type { ReportTable } from '../../core/report/report.ts';

/** `items` in runs of at most `most`, as even as they can be. */
export function evenChunks<Item>(items: readonly Item[], most: number): Item[][] {
  const count = Math.max(1, Math.ceil(items.length / most));
  const edge = (chunk: number): number => Math.ceil((chunk * items.length) / count);
  return Array.from({ length: count }, (_, chunk) => items.slice(edge(chunk), edge(chunk + 1)));
}

/** A table's columns in runs of at most `most`, none of which starts with a dependent column. */
export function columnChunks({ columns, dependentColumns = [] }: ReportTable, most: number): number[][] {
  if (dependentColumns.length === 0) return evenChunks([...columns.keys()], most);
  const runs: number[][] = [];
  for (let end = columns.length; end > 0; end = runs[0]![0]!) {
    let start = Math.max(0, end - most);
    while (dependentColumns.includes(start)) start++;
    runs.unshift([...columns.keys()].slice(start, end));
  }
  return runs;
}

export function chunkCaption(caption: string, chunk: number): string {
  return chunk > 0 ? `${caption} (continued)` : caption;
}
