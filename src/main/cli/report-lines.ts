import { join } from 'node:path';
import type { Command } from 'commander';
import { cellTexts, type Report, type ReportTable } from '../../core/report/report.ts';
import { plural } from '../../core/wording.ts';
import { runJob } from '../jobs/worker-process.ts';
import { absolute } from './arguments.ts';
import { table } from './output.ts';

export interface ReportFlags {
  out?: string;
  overwrite?: boolean;
}

export function addReportOptions<Target extends Command>(command: Target): Target {
  return command
    .option('--out <dir>', 'Write the report into this folder: tables, figures and report.html.', absolute)
    .option('--overwrite', 'Replace an earlier report in that folder.');
}

/** Writes the report's files if `--out` asks for them. Returns their names, and the lines that say so. */
export async function writeReport(
  { out, overwrite }: ReportFlags,
  report: () => Report | Promise<Report>,
): Promise<{ files: string[]; lines: string[] }> {
  if (!out) return { files: [], lines: [] };
  const { files } = await runJob('report', { report: await report(), out, overwrite });
  return { files, lines: ['', `Wrote ${plural(files.length, 'file')}. Open ${join(out, 'report.html')}.`] };
}

export function factLines(facts: Report['facts']): string[] {
  return facts.map(([label, value]) => `${label}: ${value}`);
}

export function tableLines(scores: ReportTable): string[] {
  const { caption, corner, columns, rows } = scores;
  const cells = rows.map(({ label, values, marked }) => ({
    [corner]: label,
    ...Object.fromEntries(
      cellTexts(scores, values).map((text, i) => [columns[i]!, marked.includes(i) ? `${text}*` : text]),
    ),
  }));
  return [caption, ...table(cells), ''];
}
