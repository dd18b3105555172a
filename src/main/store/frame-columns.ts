/**
 * SQLite needs longer to visit 750,000 rows than a page may take, and no set of indexes counts every
 * combination of conditions. So what filters ask about is also kept column by column, in blocks of
 * frames, and a filter reads only the columns that it names. Blocks are packed again inside the
 * transaction that changes their frames, so the two never disagree.
 */
import { NO_FACE } from '../../core/measures/interface/measure.ts';
import type { Values } from '../../core/measures/interface/measured-face.ts';
import { measures, type MethodRef } from '../../core/measures/registry.ts';
import type { Metadata } from '../../core/records/frame.ts';
import type { Connection } from './connection.ts';
import { packColumn, PackedColumn, type Value } from './packed-column.ts';
import { BLOCK_SIZE } from './migrations/1-library.ts';

const plainColumns = ['id', 'subject', 'sequence', 'status', 'labelled', 'changed', 'missing', 'broken'];
type PackedRow = [name: string, metadata: string | null, id: number, ...rest: (Value | null)[]];

export const METADATA_PREFIX = 'metadata:';

/** Without a field, it names the column of how many faces the method found. Faces count from 0, the main one. */
export function measureColumn({ measure, method }: MethodRef, field?: string, face = 0): string {
  return `measure:${measure}:${method}${field === undefined ? '' : `:${face}:${field}`}`;
}

export interface Block {
  datasetId: number;
  block: number;
  size: number;
}

/** Names are searched in this form. */
export function searchable(text: string): string {
  return text.normalize().toLowerCase();
}

export function packStaleBlocks(connection: Connection): void {
  const stale = connection.tuples<[number, number]>('DELETE FROM stale_blocks RETURNING dataset_id, block');
  for (const [datasetId, block] of stale) packBlock(connection, datasetId, block);
}

function packBlock(connection: Connection, datasetId: number, block: number): void {
  const span = [datasetId, block * BLOCK_SIZE, (block + 1) * BLOCK_SIZE - 1];
  const rows = connection.tuples<PackedRow>(
    `SELECT name, metadata, id, subject_id, sequence, status,
       nullif(labelled AND NOT changed, 0), nullif(changed, 0), nullif(missing, 0), nullif(fault IS NOT NULL, 0)
     FROM frames WHERE dataset_id = ? AND position BETWEEN ? AND ? ORDER BY position, id`,
    ...span,
  );
  const columns = new Map<string, Value[]>();
  const put = (name: string, row: number, value: Value | null | undefined): void => {
    if (value === null || value === undefined) return;
    let column = columns.get(name);
    if (!column) columns.set(name, (column = []));
    column[row] = value;
  };
  const rowOf = new Map<number, number>();
  rows.forEach((fields, row) => {
    const [name, metadata, id] = fields;
    rowOf.set(id, row);
    plainColumns.forEach((column, i) => put(column, row, fields[i + 2]));
    // A folder's name is shared by many frames, so keeping it apart leaves far less text to search.
    const text = searchable(name);
    const fileStart = text.lastIndexOf('/') + 1;
    put('folder', row, text.slice(0, fileStart));
    put('file', row, text.slice(fileStart));
    for (const [key, value] of Object.entries(JSON.parse(metadata ?? '{}') as Metadata)) {
      put(METADATA_PREFIX + key, row, value);
    }
  });
  // A frame that has a subject is always in that subject's split.
  const marks = connection.tuples<[number, string, string]>(
    `SELECT id, key, value FROM frames JOIN frame_marks ON frame_id = id
     WHERE dataset_id = ? AND position BETWEEN ? AND ? AND (key != 'split' OR subject_id IS NULL)`,
    ...span,
  );
  for (const [id, key, value] of marks) put(key, rowOf.get(id)!, value);
  const measurements = connection.tuples<[id: number, measure: string, method: string, values: string]>(
    `SELECT id, measure, method, face_values FROM frames JOIN measurements ON frame_id = id
     WHERE dataset_id = ? AND position BETWEEN ? AND ?`,
    ...span,
  );
  for (const [id, measure, method, json] of measurements) {
    const [ref, row, faces] = [{ measure, method }, rowOf.get(id)!, JSON.parse(json) as Values[]];
    put(measureColumn(ref), row, faces.length);
    for (const field of measures.find(({ name }) => name === measure)?.fields ?? []) {
      const { name } = field;
      if (faces.length === 0 && 'classes' in field) put(measureColumn(ref, name), row, NO_FACE);
      faces.forEach((values, face) => put(measureColumn(ref, name, face), row, values[name]));
    }
  }

  connection.run('DELETE FROM frame_columns WHERE dataset_id = ? AND block = ?', datasetId, block);
  for (const [name, values] of columns) {
    const packed = packColumn(values, rows.length);
    connection.run(
      'INSERT INTO frame_columns VALUES (?, ?, ?, ?, ?)',
      name,
      datasetId,
      block,
      rows.length,
      packed,
    );
  }
}

/** In the order of the frames. */
export function listBlocks(connection: Connection): Block[] {
  return connection.rows(
    `SELECT dataset_id AS datasetId, block, size FROM frame_columns WHERE name = 'id' ORDER BY dataset_id, block`,
  );
}

/** Undefined if no frame of the block has a value. */
export function readColumn(connection: Connection, block: Block, name: string): PackedColumn | undefined {
  const packed = connection.value<Buffer>(
    'SELECT packed FROM frame_columns WHERE name = ? AND dataset_id = ? AND block = ?',
    name,
    block.datasetId,
    block.block,
  );
  return packed && new PackedColumn(packed, block.size);
}

/** The indexes of the faces that have columns in a block. There are none if the method has not looked at it. */
export function measuredFaces(connection: Connection, block: Block, ref: MethodRef): number[] {
  const counts = readColumn(connection, block, measureColumn(ref))?.numbers;
  return Array.from({ length: counts ? Math.max(1, ...counts) : 0 }, (_, face) => face);
}

/** No id is repeated, so the column's distinct values are the rows' own. */
export function readIds(connection: Connection, block: Block): Float64Array {
  return readColumn(connection, block, 'id')!.numbers;
}

export function columnNames(connection: Connection, datasetIds?: number[]): string[] {
  return connection.values(
    `SELECT DISTINCT name FROM frame_columns
     WHERE :ids IS NULL OR dataset_id IN (SELECT value FROM json_each(:ids)) ORDER BY name`,
    { ids: datasetIds ? JSON.stringify(datasetIds) : null },
  );
}
