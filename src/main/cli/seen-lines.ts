import type { SeenSubjects } from '../library/seen-subjects.ts';
import { plural } from './output.ts';

const NAMED_SUBJECTS = 10;

function naming(subjects: { name: string }[]): string {
  const names = subjects.slice(0, NAMED_SUBJECTS).map(({ name }) => name);
  return `${plural(subjects.length, 'subject')} (${names.join(', ')}${subjects.length > names.length ? ', ...' : ''})`;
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
