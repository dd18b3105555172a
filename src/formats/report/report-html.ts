import { unescape } from 'node:querystring';
import { cellTexts, type Report, type ReportTable } from '../../core/experiment/report.ts';
import { figureSvgs } from './figure-svg.ts';
import { markupText } from './markup.ts';

const STYLE = `
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 1180px; margin: 2em auto; padding: 0 1.5em }
h1, dd, li { overflow-wrap: anywhere }
h1 { font-size: 1.5em }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0.2em 1.5em }
dt { color: #666 }
dd { margin: 0 }
ul { padding-left: 1.2em }
section { display: grid; grid-template-columns: repeat(auto-fill, minmax(360px, 1fr)); gap: 2em; align-items: start; margin: 2em 0 }
table { font-size: 14px; border-collapse: collapse; font-variant-numeric: tabular-nums; break-inside: avoid }
caption { text-align: left; font-weight: 600; padding-bottom: 0.5em }
th, td { padding: 0.2em 0.4em; text-align: right; border-bottom: 1px solid #ddd }
th:first-child { text-align: left }
strong { text-decoration: underline }
svg { width: 100%; height: auto }`;

function element(name: string, text: string): string {
  return `<${name}>${markupText(text)}</${name}>`;
}

function tableHtml(table: ReportTable): string {
  const { caption, corner, columns, rows } = table;
  const head = [corner, ...columns].map((name) => `<th scope="col">${markupText(name)}</th>`);
  const body = rows.map(({ label, values, marked }) => {
    const cells = cellTexts(table, values).map(
      (text, column) => `<td>${marked.includes(column) ? element('strong', text) : text}</td>`,
    );
    return `<tr><th scope="row">${markupText(label)}</th>${cells.join('')}</tr>`;
  });
  return `<table>${element('caption', caption)}\n<tr>${head.join('')}</tr>\n${body.join('\n')}\n</table>`;
}

/** The files that were written with a report's page. */
export function filesBeside(html: string): string[] {
  return /<meta name="lineament-files" content="([^"]+)">/.exec(html)?.[1]!.split(' ').map(unescape) ?? [];
}

/** One page that loads nothing and runs nothing. */
export function reportHtml(report: Report, files: readonly string[]): string {
  const { title, facts, notes, tables } = report;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="lineament-files" content="${files.map(encodeURIComponent).join(' ')}">
${element('title', title)}
<style>${STYLE}
</style>
</head>
<body>
${element('h1', title)}
<dl>${facts.map(([label, value]) => element('dt', label) + element('dd', value)).join('\n')}</dl>
<ul>${notes.map((note) => element('li', note)).join('\n')}</ul>
<section>${tables.map(tableHtml).join('\n')}</section>
<section>${[...figureSvgs(report).values()].join('')}</section>
</body>
</html>
`;
}
