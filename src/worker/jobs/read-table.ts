import type { Table } from '../../contracts/file-jobs.ts';
import { readRows } from '../../formats/table.ts';
import { naming } from '../../formats/text.ts';
import type { Handler } from '../job-context.ts';

export const readTable: Handler<'readTable'> = async ({ path, keyColumns }) => {
  const table: Table = { columns: [], rows: [] };
  naming(path, () =>
    readRows(path, keyColumns, ({ columns }) => {
      table.columns = columns;
      return (row) => table.rows.push(columns.map((_, column) => row.text(column)));
    }),
  );
  return table;
};
