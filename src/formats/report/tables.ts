import { cellTexts, type ReportTable } from '../../core/experiment/report.ts';
import { formatRow } from '../table.ts';
import { withoutControls } from './markup.ts';

/** What fits on a page of LaTeX's `article`. A float that is larger runs off it. */
const PAGE_ROWS = 36;
const PAGE_COLUMNS = 7;
const ROOMY_COLUMNS = 4;

/** Beyond these, a special character only needs a backslash. pdfLaTeX has no Greek letters in text. */
const LATEX_COMMANDS: Record<string, string> = {
  '\\': String.raw`\textbackslash{}`,
  '~': String.raw`\textasciitilde{}`,
  '^': String.raw`\textasciicircum{}`,
  '<': String.raw`\textless{}`,
  '>': String.raw`\textgreater{}`,
  '|': String.raw`\textbar{}`,
  // After the \\ that ends a row, these two would be read as its arguments.
  '[': '{[}',
  '*': '{*}',
  τ: String.raw`$\tau$`,
  α: String.raw`$\alpha$`,
};

function latexText(text: string): string {
  return withoutControls(text).replaceAll(
    /[\\~^<>|[*τα&%$#_{}]/g,
    (found) => LATEX_COMMANDS[found] ?? `\\${found}`,
  );
}

/** It opens with a byte order mark, without which Excel misreads τ. */
export function tableCsv({ corner, columns, rows }: ReportTable): string {
  const body = rows.map(({ label, values }) => [label, ...values.map((value) => value ?? undefined)]);
  return `\uFEFF${[[corner, ...columns], ...body].map(formatRow).join('')}`;
}

/** `items` in runs of at most `most`, as even as they can be. */
function pieces<Item>(items: readonly Item[], most: number): Item[][] {
  const count = Math.max(1, Math.ceil(items.length / most));
  const edge = (piece: number): number => Math.ceil((piece * items.length) / count);
  return Array.from({ length: count }, (_, piece) => items.slice(edge(piece), edge(piece + 1)));
}

/** Breaks a long heading into lines. */
function stacked(heading: string): string {
  const lines = withoutControls(heading).match(/\S.{0,6}(?= |$)|\S+/g) ?? [];
  if (lines.length < 2) return latexText(heading);
  return String.raw`\shortstack[r]{${lines.map(latexText).join(String.raw`\\`)}}`;
}

function float(table: ReportTable, caption: string, rows: ReportTable['rows'], columns: number[]): string {
  const wide = columns.length > ROOMY_COLUMNS;
  const line = (cells: string[]): string => `    ${cells.join(' & ')} \\\\`;
  const body = rows.map(({ label, values, marked }) => {
    const texts = cellTexts(table, values).map((text, column) => {
      const signed = text.replace(/^-(?=\d)/, '$$-$$');
      return marked.includes(column) ? String.raw`\textbf{${signed}}` : signed;
    });
    return line([latexText(label), ...columns.map((column) => texts[column]!)]);
  });
  const rule = String.raw`    \hline`;
  return [
    String.raw`\begin{table}`,
    String.raw`  \centering`,
    String.raw`  \caption{${latexText(caption)}}`,
    ...(wide ? [String.raw`  \footnotesize\setlength{\tabcolsep}{2pt}`] : []),
    String.raw`  \begin{tabular}{l${'r'.repeat(columns.length)}}`,
    rule,
    line([latexText(table.corner), ...columns.map((column) => stacked(table.columns[column]!))]),
    rule,
    ...body,
    rule,
    String.raw`  \end{tabular}`,
    String.raw`\end{table}`,
    // Only so many floats can wait for a page.
    ...(table.rows.length > PAGE_ROWS ? [String.raw`\clearpage`] : []),
    '',
  ].join('\n');
}

/** Floats to `\input`, which need no package. LaTeX numbers them, so the caption loses its own number. */
export function tableLatex(table: ReportTable): string {
  const caption = table.caption.replace(/^Table \d+\. /, '');
  return pieces(table.rows, PAGE_ROWS)
    .flatMap((rows) => pieces([...table.columns.keys()], PAGE_COLUMNS).map((columns) => ({ rows, columns })))
    .map(({ rows, columns }, i) => float(table, i > 0 ? `${caption} (continued)` : caption, rows, columns))
    .join('');
}
