import type { FacePick, Grouping } from '../../../contracts/comparison.ts';
import type { ErrorMetric } from '../../../core/metrics/error-metrics.ts';
import { normaliserOf } from '../../../core/metrics/face-error.ts';
import type { PairedErrors } from '../../../core/metrics/paired.ts';
import { errorDistribution } from '../../../core/metrics/scores.ts';
import { yieldToEventLoop } from '../../store/event-loop.ts';
import type { Library } from '../../store/library.ts';
import { memoise, type FaceTable } from './face-table.ts';
import { faceGroups } from './groupings.ts';

export interface GroupRow extends PairedErrors {
  key: string;
  name: string;
  faces: number;
  /** For each source, over all the group's faces: those not found fail. */
  failureRates: number[];
}

export function allFaces({ frames }: FaceTable): number[] {
  return Array.from({ length: frames.length }, (_, face) => face);
}

export async function pairFaces(
  table: FaceTable,
  metric: ErrorMetric,
  faces: number[],
): Promise<PairedErrors> {
  // The t distribution comes in hundreds of files, which no start should wait for.
  const { pairErrors } = await import('../../../core/metrics/paired.ts');
  await yieldToEventLoop();
  return pairErrors(table.errors[metric], faces, table);
}

export function breakdown(
  library: Library,
  table: FaceTable,
  by: Grouping,
  metric: ErrorMetric,
): Promise<GroupRow[]> {
  return memoise(table, ['breakdown', by, metric], async () => {
    const rows: GroupRow[] = [];
    for (const { key, name, faces } of await faceGroups(library, table, by)) {
      const failureRates = table.errors[metric].map((errors) => {
        const distribution = errorDistribution(metric, normaliserOf(table.scheme));
        for (const face of faces) distribution.add(errors[face]!);
        return distribution.failureRate;
      });
      rows.push({
        key,
        name,
        faces: faces.length,
        failureRates,
        ...(await pairFaces(table, metric, faces)),
      });
    }
    return rows;
  });
}

/** The frames of the picked faces, the worst first, and how many faces those are. */
export async function pickFaces(
  library: Library,
  table: FaceTable,
  { metric, source, range, row }: FacePick,
): Promise<{ faces: number; frameIds: number[] }> {
  const columns = table.errors[metric].filter((_, i) => source === undefined || i === source);
  const groups = row && (await faceGroups(library, table, row.by));
  const candidates = groups ? (groups.find(({ key }) => key === row.key)?.faces ?? []) : allFaces(table);
  const { from, to = Infinity } = range ?? { from: 0 };
  const faces = candidates.filter((face) =>
    columns.some((errors) => errors[face]! >= from && errors[face]! <= to),
  );
  const worst = new Float64Array(table.frames.length);
  for (const errors of columns) {
    // Infinities cannot be subtracted from each other.
    for (const face of faces) worst[face] = Math.min(Number.MAX_VALUE, Math.max(worst[face]!, errors[face]!));
  }
  await yieldToEventLoop();
  faces.sort((a, b) => worst[b]! - worst[a]!);
  await yieldToEventLoop();
  return { faces: faces.length, frameIds: [...new Set(faces.map((face) => table.frames[face]!))] };
}

/** By a source's difference from the first or, for the first, by its own error. */
export function worstFirst(rows: readonly GroupRow[], source: number): GroupRow[] {
  const sortKey = ({ means, differences }: GroupRow): number =>
    (source > 0 ? differences[source - 1]?.mean : means[0]) ?? Number.MAX_VALUE;
  return rows.toSorted((a, b) => sortKey(b) - sortKey(a));
}
