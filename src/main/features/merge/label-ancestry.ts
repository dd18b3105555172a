import type { Connection } from '../../store/connection.ts';

/** A version and all that it replaced, directly or not. */
export function labelAncestry(connection: Connection, labelId: number | undefined): Set<number> {
  return new Set(
    connection.values(
      `WITH RECURSIVE lineage (id) AS (
         SELECT id FROM labels WHERE id = ?
         UNION SELECT previous_id FROM lineage JOIN labels USING (id) WHERE previous_id IS NOT NULL
         UNION SELECT earlier_id FROM lineage JOIN superseded ON label_id = id)
       SELECT id FROM lineage`,
      labelId ?? 0,
    ),
  );
}

export function supersede(connection: Connection, labelId: number, earlierId: number): void {
  connection.run('INSERT OR IGNORE INTO superseded VALUES (?, ?)', labelId, earlierId);
}
