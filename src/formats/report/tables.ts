import { cellTexts, type ReportTable } from '../../core/report/report.ts';
import { wrapText } from '../../core/report/wrap-text.ts';
import { formatRow } from '../table.ts';
import { latexText, latexWidth, UNICODE_COMMAND } from './latex-text.ts';
import { columnChunks, chunkCaption, evenChunks } from './layout.ts';

/** What fits on a page of LaTeX's `article`, in lines, columns and letters. A larger float runs off it. */
const PAGE_LINES = 40;
const PAGE_COLUMNS = 7;
const MAX_WIDE_COLUMNS = 3;
/** For a table with more than that many columns, and for one with fewer. */
const NARROW = { heading: 7, word: 11, label: 24 };
const WIDE = { heading: 12, word: 12, label: 36 };
const NOTE_WIDTH = 90;

/**
 * It opens with a byte order mark, without which Excel misreads τ. The notes are one cell of a last column,
 * since lines of their own would be read as data.
 */
export function tableCsv({ corner, columns, rows }: ReportTable, notes: readonly string[]): string {
  const body = rows.map(({ label, values }, row) => [
    label,
    ...values.map((value) => value ?? undefined),
    row === 0 ? notes.join(' ') : undefined,
  ]);
  return `\uFEFF${[[corner, ...columns, 'Notes'], ...body].map(formatRow).join('')}`;
}

function stacked(lines: string[], side: 'l' | 'r'): string {
  const text = lines.map(latexText).join(String.raw`\\`);
  return lines.length < 2 ? text : String.raw`\shortstack[${side}]{${text}}`;
}

function widthsOf({ columns }: ReportTable): typeof NARROW {
  return columns.length > MAX_WIDE_COLUMNS ? NARROW : WIDE;
}

function headingLines(table: ReportTable, heading: string): string[] {
  const widths = widthsOf(table);
  return wrapText(heading, widths.heading, latexWidth, widths.word);
}

function labelLines(table: ReportTable, label: string): string[] {
  return wrapText(label, widthsOf(table).label, latexWidth);
}

function float(
  table: ReportTable,
  { caption, rows, columns }: Pick<ReportTable, 'caption' | 'rows'> & { columns: number[] },
  noteLines: string[],
): string {
  const line = (label: string, cells: string[]): string =>
    `    ${[stacked(labelLines(table, label), 'l'), ...cells].join(' & ')} \\\\`;
  const body = rows.map(({ label, values, marked }) => {
    const texts = cellTexts(table, values).map((text, column) => {
      const signed = text.replace(/^-(?=\d)/, '$$-$$');
      return marked.includes(column) ? String.raw`\textbf{${signed}}` : signed;
    });
    return line(
      label,
      columns.map((column) => texts[column]!),
    );
  });
  const rule = String.raw`    \hline`;
  return [
    String.raw`\begin{table}`,
    String.raw`  \centering`,
    String.raw`  \caption{${latexText(caption)}}`,
    widthsOf(table) === NARROW
      ? String.raw`  \footnotesize\setlength{\tabcolsep}{2pt}`
      : String.raw`  \small`,
    String.raw`  \begin{tabular}{l${'r'.repeat(columns.length)}}`,
    rule,
    line(
      table.corner,
      columns.map((column) => stacked(headingLines(table, table.columns[column]!), 'r')),
    ),
    rule,
    ...body,
    rule,
    String.raw`  \end{tabular}`,
    String.raw`  \par\smallskip\scriptsize\raggedright`,
    ...noteLines.map((text) => `  ${latexText(text)}`),
    String.raw`\end{table}`,
    '',
  ].join('\n');
}

/**
 * Floats to `\input`, which need no package, each with the notes beneath it. LaTeX numbers them, so the
 * caption loses its own number.
 */
export function tableLatex(table: ReportTable, notes: readonly string[]): string {
  const caption = table.caption.replace(/^Table \d+\. /, '');
  const noteLines = wrapText(notes.join(' '), NOTE_WIDTH, latexWidth);
  const headLines = Math.max(...table.columns.map((heading) => headingLines(table, heading).length));
  const rowLines = table.rows.reduce((most, { label }) => Math.max(most, labelLines(table, label).length), 1);
  const pageRows = Math.max(4, Math.floor((PAGE_LINES - headLines - noteLines.length) / rowLines));
  const floats = evenChunks(table.rows, pageRows)
    .flatMap((rows) => columnChunks(table, PAGE_COLUMNS).map((columns) => ({ rows, columns })))
    .map((part, i) => float(table, { ...part, caption: chunkCaption(caption, i) }, noteLines));
  // Only so many floats can wait for a page.
  const latex = floats.join(floats.length > 2 ? '\\clearpage\n' : '');
  return latex.includes(String.raw`\unicodechar`) ? `${UNICODE_COMMAND}\n${latex}` : latex;
}
