import { useQueries } from '@tanstack/react-query';
import type { FrameFilter } from '../../../contracts/library.ts';
import { trpc, type Dataset, type Subject } from '../../api/client.ts';

/** The part of a filter that the tree sets. */
type Scope = Pick<FrameFilter, 'datasetIds' | 'subjectIds' | 'sequences'>;

export interface TreeRow {
  key: string;
  depth: number;
  name: string;
  frames: number;
  scope: Scope;
  opens: boolean;
  dataset?: Dataset;
  subject?: Subject;
}

export function datasetKey(datasetId: number): string {
  return `dataset-${datasetId}`;
}

function datasetRow(dataset: Dataset): TreeRow {
  const { id, name, frames } = dataset;
  return { key: datasetKey(id), depth: 0, name, frames, scope: { datasetIds: [id] }, opens: true, dataset };
}

function subjectRow(parent: TreeRow, subject: Subject): TreeRow {
  const { id, name, frames } = subject;
  return {
    key: `${parent.key}-${id}`,
    depth: 1,
    name,
    frames,
    scope: { ...parent.scope, subjectIds: [id] },
    opens: true,
    subject,
  };
}

function sequenceRow(parent: TreeRow, name: string, frames: number): TreeRow {
  return {
    key: `${parent.key}/${name}`,
    depth: parent.depth + 1,
    name,
    frames,
    scope: { ...parent.scope, sequences: [name] },
    opens: false,
  };
}

/** The visible rows. Sequences hang under subjects, or under a dataset that names no subject. */
export function useTreeRows(datasets: readonly Dataset[], isOpen: (key: string) => boolean): TreeRow[] {
  const tops = datasets.map(datasetRow);
  const openTops = tops.filter(({ key }) => isOpen(key));
  const subjects = useQueries({
    queries: openTops.map(({ scope }) =>
      trpc.subjects.list.queryOptions({ filter: { ...scope, excluded: 'show' } }),
    ),
  });
  const upper = tops.flatMap((top) => [
    top,
    ...(subjects[openTops.indexOf(top)]?.data ?? []).map((subject) => subjectRow(top, subject)),
  ]);
  const parents = upper.filter(({ key, dataset }) => isOpen(key) && !dataset?.subjects);
  const sequences = useQueries({
    queries: parents.map(({ scope }) =>
      trpc.frames.values.queryOptions({
        filter: { ...scope, excluded: 'show' },
        field: { kind: 'sequence' },
      }),
    ),
  });
  return upper.flatMap((row) => [
    row,
    ...(sequences[parents.indexOf(row)]?.data ?? []).map(({ value, frames }) =>
      sequenceRow(row, String(value), frames),
    ),
  ]);
}

export function isChosen({ scope }: TreeRow, filter: Scope): boolean {
  return (['datasetIds', 'subjectIds', 'sequences'] as const).every((key) => {
    const [own, wanted]: (readonly unknown[] | undefined)[] = [scope[key], filter[key]];
    return own ? wanted?.includes(own[0]) : !wanted;
  });
}

/** The scope of several rows of one kind. */
export function scopeOf(rows: readonly TreeRow[]): Scope {
  const all = <Value>(values: (row: TreeRow) => Value[] | undefined): Value[] | undefined => {
    const distinct = [...new Set(rows.flatMap((row) => values(row) ?? []))];
    return distinct.length > 0 ? distinct : undefined;
  };
  return {
    datasetIds: all((row) => row.scope.datasetIds),
    subjectIds: all((row) => row.scope.subjectIds),
    sequences: all((row) => row.scope.sequences),
  };
}
