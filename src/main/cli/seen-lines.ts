import { namedSubjects } from '../../core/wording.ts';
import type { SeenSubjects } from '../library/seen-subjects.ts';

const NAMED_SUBJECTS = 10;

function naming(subjects: { name: string }[]): string {
  const names = subjects.map(({ name }) => name);
  return namedSubjects(names, NAMED_SUBJECTS);
}

export function seenLines(
  model: string,
  { trainedOn, sameName }: Record<keyof SeenSubjects, { name: string }[]>,
): string[] {
  return [
    ...(trainedOn.length
      ? [`${model} was trained on ${naming(trainedOn)} of these, so its scores flatter it.`]
      : []),
    ...(sameName.length
      ? [`${model} may have been trained on ${naming(sameName)} of these: its data had the same names.`]
      : []),
  ];
}
