/** Fitting a report's text and tables to a page. */
import type { ReportTable } from '../../core/report/report.ts';
import { sum } from '../../core/numbers.ts';
import { withoutControls } from './markup.ts';

/** In lower-case Latin letters. No font is at hand to measure, so it errs on the wide side. */
function letterWidth(letter: string): number {
  if (/[^\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\u0020-\u206f]|[MWmw@%]/u.test(letter)) return 1.9;
  return /\p{Lu}/u.test(letter) ? 1.4 : 1;
}

/** Lines of at most `width`, broken at spaces, and within a word only if it is wider than `wordWidth`. */
export function wrapText(text: string, width: number, widthOf = letterWidth, wordWidth = width): string[] {
  const measure = (part: string): number => sum(Array.from(part, widthOf));
  const lines: string[] = [];
  const append = (part: string, gap: string, most: number): void => {
    const joined = lines.at(-1) + gap + part;
    if (lines.length > 0 && measure(joined) <= most) lines[lines.length - 1] = joined;
    else lines.push(part);
  };
  for (const word of withoutControls(text).match(/\S+/g) ?? []) {
    if (measure(word) <= wordWidth) append(word, ' ', width);
    else Array.from(word).forEach((letter, i) => append(letter, i ? '' : ' ', wordWidth));
  }
  return lines;
}

/** `items` in runs of at most `most`, as even as they can be. */
export function evenChunks<Item>(items: readonly Item[], most: number): Item[][] {
  const count = Math.max(1, Math.ceil(items.length / most));
  const edge = (piece: number): number => Math.ceil((piece * items.length) / count);
  return Array.from({ length: count }, (_, piece) => items.slice(edge(piece), edge(piece + 1)));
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

export function chunkCaption(caption: string, piece: number): string {
  return piece > 0 ? `${caption} (continued)` : caption;
}
