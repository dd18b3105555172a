import type { Subject } from '../api/client.ts';

/** Names alone, unless the subjects come from several datasets. */
export function subjectOptions(subjects: readonly Subject[]): { value: number; label: string }[] {
  const mixed = subjects.some(({ datasetId }) => datasetId !== subjects[0]!.datasetId);
  return subjects.map(({ id, name, dataset }) => ({
    value: id,
    label: mixed && dataset ? `${name} (${dataset})` : name,
  }));
}
