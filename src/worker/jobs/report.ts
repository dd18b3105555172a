import { InputError } from '../../core/errors.ts';
import { reportFiles } from '../../formats/report/report-files.ts';
import type { Handler } from '../job-context.ts';
import { writeWholeFolder } from '../output.ts';

export const report: Handler<'report'> = async (params) => {
  const files = await reportFiles(params.report);
  await writeWholeFolder(params.out, params, async (folder) => {
    for (const [name, content] of files) {
      const refusal = folder.add(name, content, name);
      if (refusal) throw new InputError(refusal.reason);
    }
  });
  return { out: params.out, files: [...files.keys()] };
};
