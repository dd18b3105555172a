import { cellTexts, type ReportTable } from '../../core/experiment/report.ts';
import { formatRow } from '../table.ts';
import { withoutControls } from './markup.ts';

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

/** A float to `\input`, which needs no package. LaTeX numbers it, so the caption loses its own number. */
export function tableLatex(table: ReportTable): string {
  const { caption, corner, columns, rows } = table;
  const row = (cells: string[]): string => `    ${cells.join(' & ')} \\\\`;
  const rule = String.raw`    \hline`;
  return [
    String.raw`\begin{table}`,
    String.raw`  \centering`,
    String.raw`  \caption{${latexText(caption.replace(/^Table \d+\. /, ''))}}`,
    String.raw`  \begin{tabular}{l${'r'.repeat(columns.length)}}`,
    rule,
    row([corner, ...columns].map(latexText)),
    rule,
    ...rows.map(({ label, values, marked }) =>
      row([
        latexText(label),
        ...cellTexts(table, values).map((text, column) =>
          marked.includes(column) ? String.raw`\textbf{${text}}` : text,
        ),
      ]),
    ),
    rule,
    String.raw`  \end{tabular}`,
    String.raw`\end{table}`,
    '',
  ].join('\n');
}
