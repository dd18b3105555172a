/** What the compare command needs of a library. It is imported on demand, as services.ts is. */
import { plainGroupings, type Grouping } from '../../../contracts/comparison.ts';
import type { FrameFilter } from '../../../contracts/library.ts';
import { poseFieldKey, poseFieldsOf } from '../../../contracts/measures.ts';
import { InputError } from '../../../core/errors.ts';
import { listAuthors } from './comparison-spec.ts';
import { facetsOf } from '../../store/facets.ts';
import type { Library } from '../../store/library.ts';

export { recogniseUnrecorded } from '../seen/picture-keys.ts';
export { runJob } from '../../jobs/worker-process.ts';
export { compare } from './service.ts';
export { breakdown } from './breakdown.ts';
export { frameChecker } from '../seen/checked-frames.ts';
export { faceTable } from './face-table.ts';
export { comparisonReport } from './report.ts';
export { filterText } from '../../store/filter-text.ts';
export { selectIds } from '../../store/selection.ts';
export { poseReport } from '../measures/pose/report.ts';
export { comparePoses } from '../measures/pose/scores.ts';

export async function knownAuthors(library: Library, names: string[]): Promise<string[]> {
  const known = (await listAuthors(library)).map(({ author }) => author);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return names;
  throw new InputError(`"${unknown}" has labelled nothing here. Known: ${known.join(', ') || 'nobody'}.`);
}

/** `camera`, or `metadata:camera` if a group or tag has that name too. */
export function groupingNamed(library: Library, { datasetIds }: FrameFilter, text: string): Grouping {
  const plain = plainGroupings.find((kind) => kind === text);
  if (plain) return { kind: plain };
  const { groups, tags, metadata, poses } = facetsOf(library, { datasetIds });
  const estimated = poseFieldsOf(poses);
  const field = estimated.find((one) => poseFieldKey(one) === text);
  if (field) return { kind: 'pose', ...field };
  const named = [
    ...groups.map((name) => ({ kind: 'group' as const, name })),
    ...tags.map((name) => ({ kind: 'tag' as const, name })),
    ...metadata.map((name) => ({ kind: 'metadata' as const, name })),
  ];
  const inFull = ({ kind, name }: (typeof named)[number]): string => `${kind}:${name}`;
  const meant = named.filter((one) => one.name === text || inFull(one) === text);
  if (meant.length === 1) return meant[0]!;
  if (meant.length > 1)
    throw new InputError(`"${text}" may mean ${meant.map(inFull).join(' or ')}. Write one of those.`);
  const known = [...plainGroupings, ...named.map(({ name }) => name), ...estimated.map(poseFieldKey)];
  throw new InputError(`There is no "${text}" to break down by. Known: ${known.join(', ')}.`);
}
