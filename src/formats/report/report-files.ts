import sharp from 'sharp';
import { footnotes, type Report } from '../../core/report/report.ts';
import { figureSvg } from './figure-svg.ts';
import { reportHtml } from './report-html.ts';
import { tableCsv, tableLatex } from './tables.ts';

const REPORT_PAGE = 'report.html';
const PRINT_DPI = 300;

/** Every file of a report, by name. */
export async function reportFiles(report: Report): Promise<Map<string, string | Uint8Array>> {
  const files = new Map<string, string | Uint8Array>();
  const notes = footnotes(report);
  for (const table of report.tables) {
    files.set(`${table.name}.csv`, tableCsv(table, notes));
    files.set(`${table.name}.tex`, tableLatex(table, notes));
  }
  for (const figure of report.figures) {
    const svg = figureSvg(figure, notes);
    files.set(`${figure.name}.svg`, svg);
    files.set(`${figure.name}.png`, await sharp(Buffer.from(svg), { density: PRINT_DPI }).png().toBuffer());
  }
  return new Map([[REPORT_PAGE, reportHtml(report)], ...files]);
}
