import { cellTexts, footnotes, type Report, type ReportTable } from '../../core/report/report.ts';
import { figureSvg, markupText } from './figure-svg.ts';
import { columnChunks, chunkCaption } from './layout.ts';

/** As many as fit across a printed page. */
const PAGE_COLUMNS = 8;

const STYLE = `
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 1180px; margin: 2em auto; padding: 0 1.5em }
h1, dt, dd, li, caption { overflow-wrap: anywhere }
h1 { font-size: 1.5em }
dl { display: grid; grid-template-columns: fit-content(40%) 1fr; gap: 0.2em 1.5em }
dt { color: #666 }
dd { margin: 0 }
ul { padding-left: 1.2em }
section { display: flex; flex-wrap: wrap; gap: 2em 3em; align-items: start; margin: 2em 0 }
section > div { max-width: 100%; overflow-x: auto }
table { min-width: 20em; font-size: 14px; border-collapse: collapse; font-variant-numeric: tabular-nums }
caption { text-align: left; font-weight: 600; padding-bottom: 0.5em }
th, td { padding: 0.2em 0.4em; text-align: right; border-bottom: 1px solid #ddd }
th { vertical-align: bottom }
th span { display: inline-block; max-width: 7em; overflow-wrap: break-word }
th:first-child { text-align: left }
th:first-child span { max-width: 17em }
strong { text-decoration: underline }
svg { max-width: 100%; height: auto }
@media print {
  body { font-size: 12px; margin: 0; padding: 0 }
  section { display: block }
  section > div { overflow: visible; margin-bottom: 2em; break-inside: avoid }
  table { font-size: 10px }
  tr, svg { break-inside: avoid }
}`;

function element(name: string, text: string): string {
  return `<${name}>${markupText(text)}</${name}>`;
}

function heading(scope: 'row' | 'col', text: string): string {
  return `<th scope="${scope}">${element('span', text)}</th>`;
}

/** A table too wide for a page goes on in further ones. */
function tableHtml(table: ReportTable): string[] {
  return columnChunks(table, PAGE_COLUMNS).map((columns, chunk) => {
    const head = [table.corner, ...columns.map((column) => table.columns[column]!)];
    const body = table.rows.map(({ label, values, marked }) => {
      const cells = cellTexts(table, values).map(
        (text, column) => `<td>${marked.includes(column) ? element('strong', text) : text}</td>`,
      );
      return `<tr>${heading('row', label)}${columns.map((column) => cells[column]).join('')}</tr>`;
    });
    return `<div><table>${element('caption', chunkCaption(table.caption, chunk))}
<thead><tr>${head.map((name) => heading('col', name)).join('')}</tr></thead>
${body.join('\n')}
</table></div>`;
  });
}

/** One page that loads nothing and runs nothing. */
export function reportHtml(report: Report): string {
  const { title, facts, tables, figures } = report;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
${element('title', title)}
<style>${STYLE}
</style>
</head>
<body>
${element('h1', title)}
<dl>${facts.map(([label, value]) => element('dt', label) + element('dd', value)).join('\n')}</dl>
<ul>${footnotes(report)
    .map((note) => element('li', note))
    .join('\n')}</ul>
<section>${tables.flatMap(tableHtml).join('\n')}</section>
<section>${figures.map((figure) => figureSvg(figure, [])).join('')}</section>
</body>
</html>
`;
}
