import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { statOf } from '../../formats/folder.ts';
import { REPORT_PAGE, reportFiles } from '../../formats/report/report-files.ts';
import { filesBeside } from '../../formats/report/report-html.ts';
import type { Handler } from '../job-context.ts';
import { writeWholeFolder } from '../output.ts';

export const report: Handler<'report'> = async (params) => {
  const page = join(params.out, REPORT_PAGE);
  const earlier = statOf(page)?.isFile() ? filesBeside(readFileSync(page, 'utf8')) : [];
  const files = await reportFiles(params.report);
  await writeWholeFolder(params.out, params, async (folder) => {
    for (const [name, content] of files) {
      const refusal = folder.add(name, content, name);
      if (refusal) throw new InputError(refusal.reason);
    }
  });
  // A table left over from the report that was replaced would pass for one of this.
  for (const name of readdirSync(params.out))
    if (earlier.includes(name) && !files.has(name)) rmSync(join(params.out, name));
  return { files: [...files.keys()] };
};
