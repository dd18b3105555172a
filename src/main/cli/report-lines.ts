import { cellTexts, type ReportTable } from '../../core/report/report.ts';
import { table } from './output.ts';

export function tableLines(scores: ReportTable): string[] {
  const { caption, corner, columns, rows } = scores;
  const cells = rows.map(({ label, values, marked }) => ({
    [corner]: label,
    ...Object.fromEntries(
      cellTexts(scores, values).map((text, i) => [columns[i]!, marked.includes(i) ? `${text}*` : text]),
    ),
  }));
  return [caption, ...table(cells, ''), ''];
}
