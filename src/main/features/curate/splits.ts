import type { FrameFilter, Mark, SplitRequest } from '../../../contracts/library.ts';
import type { TaskInput } from '../../../contracts/tasks.ts';
import { InputError } from '../../../core/errors.ts';
import { sum } from '../../../core/numbers.ts';
import { Random } from '../../../core/random.ts';
import { counted, namedSubjects } from '../../../core/wording.ts';
import type { Library } from '../../store/library.ts';
import { putMark } from '../../store/marks.ts';
import { countFrames } from '../../store/selection.ts';
import { subjectById } from '../../store/subjects.ts';
import type { SourceReport } from '../sources/sources.ts';
import type { MarkReport } from './marks.ts';
import { splitScope, unitGroups, type SplitUnit } from './split-units.ts';

export interface SplitReport {
  /** Where the chosen subjects now are, with all their frames that are in use. */
  splits: { name: string; subjects: number; frames: number }[];
  /** Frames that name no subject. They were split by sequence or by file, which may not keep people apart. */
  withoutSubject: number;
  /** Whether some were in a split already, and stayed there. */
  kept: boolean;
  /** What the table does not show, in sentences. */
  notes: string[];
}

/**
 * Adds `extra` to the sizes, one at a time, so that they follow `shares` as closely as they can. Empty splits are
 * filled first.
 */
export function apportion(
  extra: number,
  shares: readonly number[],
  before: readonly number[] = shares.map(() => 0),
): number[] {
  const total = extra + sum(before);
  const whole = sum(shares);
  const sizes = [...before];
  for (let given = 0; given < extra; given++) {
    const waiting = sizes.includes(0);
    const owed = shares.map((share, i) =>
      waiting && sizes[i] ? -Infinity : (total * share) / whole - sizes[i]!,
    );
    sizes[owed.indexOf(Math.max(...owed))]!++;
  }
  return sizes;
}

function splitsOf(units: readonly SplitUnit[]): string[] {
  return [
    ...new Set(units.flatMap((unit) => Array.from(unit.frames.keys()).filter((split) => split !== null))),
  ].sort();
}

/** The split that a group is already in. Among several, `train` wins, since its pictures may have been trained on. */
function existingSplit(units: readonly SplitUnit[]): string | undefined {
  const splits = splitsOf(units);
  return splits.includes('train') ? 'train' : splits[0];
}

/** Gives each group the split that it is already in, or else a random one. */
function assignSplits(
  groups: readonly SplitUnit[][],
  { shares, seed }: SplitRequest,
): Map<SplitUnit[], string> {
  const names = Object.keys(shares).sort();
  if (names.length === 0) throw new InputError('Name at least one split.');
  const assigned = new Map<SplitUnit[], string>();
  for (const group of groups) {
    const split = existingSplit(group);
    if (split !== undefined) assigned.set(group, split);
  }
  if (assigned.size === 0 && groups.length < names.length) {
    const joined = groups.some((group) => group.length > 1) ? ' Those who share a picture count as one.' : '';
    throw new InputError(
      `${names.length} splits need as many subjects, and the selection has ${groups.length}.${joined}`,
    );
  }
  const free = new Random(seed).shuffled(groups.filter((group) => !assigned.has(group)));
  const bound = [...assigned.values()];
  const before = names.map((name) => bound.filter((split) => split === name).length);
  const sizes = apportion(
    free.length,
    names.map((name) => shares[name]!),
    before,
  );
  names.forEach((name, i) =>
    free.splice(0, sizes[i]! - before[i]!).forEach((group) => assigned.set(group, name)),
  );
  return assigned;
}

/** As in "2 subjects and 5 frames with no subject". */
function described(units: readonly SplitUnit[]): string {
  const subjects = units.filter((unit) => unit.subjectId).length;
  const loose = sum(
    units.flatMap((unit) => (unit.subjectId ? [] : [...unit.frames.values()].map((ids) => ids.length))),
  );
  return [subjects && counted(subjects, 'subject'), loose && `${counted(loose, 'frame')} with no subject`]
    .filter(Boolean)
    .join(' and ');
}

function notesOn(groups: readonly SplitUnit[][]): string[] {
  const unitsIn = (test: (group: SplitUnit[]) => boolean): SplitUnit[] =>
    groups.filter(test).flatMap((group) => group.filter((unit) => unit.chosen));
  const isSplit = (unit: SplitUnit): boolean => splitsOf([unit]).length > 0;
  const facts: [SplitUnit[], string][] = [
    [unitsIn(() => true).filter(isSplit), 'Already in a split, and left there'],
    [
      unitsIn((group) => group.some(isSplit)).filter((unit) => !isSplit(unit)),
      'Put with copies of their pictures that were split earlier',
    ],
    [
      unitsIn((group) => group.length > 1 && !group.some(isSplit)),
      'Put in one split with those who share their pictures',
    ],
    [
      unitsIn((group) => group.length > 1 && splitsOf(group).length > 1),
      'In different splits although they share pictures, until they are split again',
    ],
  ];
  return facts.filter(([units]) => units.length > 0).map(([units, fact]) => `${fact}: ${described(units)}.`);
}

/** For splits that were set by hand, says which subjects of a selection share a picture with someone in another split. */
export async function leakageNotes(library: Library, filter: FrameFilter): Promise<string[]> {
  if (countFrames(library, filter) === 0) return [];
  const { groups } = await unitGroups(library, { filter });
  const leaking = groups.filter((group) => group.length > 1 && splitsOf(group).length > 1).flat();
  if (leaking.length === 0) return [];
  const names = leaking.flatMap(({ subjectId }) => (subjectId ? subjectById(library, subjectId).name : []));
  const who = names.length === leaking.length ? namedSubjects(names, 10) : described(leaking);
  return [
    `Copies of a picture are now in different splits (${splitsOf(leaking).join(', ')}): ${who}. Put them in one split, or exclude the copies.`,
  ];
}

/** Adds those notes to the report of a mark, if it set a split. */
export async function withSplitNotes(
  library: Library,
  filter: FrameFilter,
  mark: Mark,
  report: MarkReport,
): Promise<MarkReport> {
  if (mark.kind !== 'split' || mark.value === null || report.changed === 0) return report;
  return { ...report, notes: [...report.notes, ...(await leakageNotes(library, filter))] };
}

/**
 * Assigns a selection's subjects to splits. Those who have one keep it, unless `again` is set. Copies are found by the
 * stored fingerprints, which `readAndSplit` computes first.
 */
export async function splitSubjects(library: Library, request: SplitRequest): Promise<SplitReport> {
  const { groups, chosen, inUse } = await unitGroups(library, request);
  const changes: ['subject' | 'frame', number, string][] = [];
  const tallies = new Map(
    Object.keys(request.shares).map((name) => [name, { name, subjects: 0, frames: 0 }]),
  );
  let withoutSubject = 0;
  for (const [group, assigned] of assignSplits(groups, request)) {
    for (const { subjectId, frames } of group.filter((unit) => unit.chosen)) {
      for (const [split, ids] of frames) {
        const name = split ?? assigned;
        if (!tallies.has(name)) tallies.set(name, { name, subjects: 0, frames: 0 });
        const used = ids.filter((id) => inUse.has(id)).length;
        tallies.get(name)!.frames += used;
        if (subjectId) tallies.get(name)!.subjects++;
        else withoutSubject += used;
        if (split !== null) continue;
        if (subjectId) changes.push(['subject', subjectId, name]);
        else for (const id of ids) changes.push(['frame', id, name]);
      }
    }
  }
  changes.sort((a, b) => a[1] - b[1]);
  await library.writeEach(changes, ([owner, id, value]) =>
    putMark(library, owner, id, { kind: 'split', value }),
  );

  const splits = [...tallies.keys()].sort().map((name) => tallies.get(name)!);
  const beyond = sum(splits.map(({ frames }) => frames)) - chosen;
  const notes = notesOn(groups);
  if (request.again && groups.some((group) => existingSplit(group) !== undefined))
    notes.push('To reassign those, choose their copies too.');
  if (beyond > 0)
    notes.push(
      `Outside the filter, but in the same subjects or sequences and so counted: ${counted(beyond, 'frame')}.`,
    );
  const kept = groups.some((group) => splitsOf(group.filter((unit) => unit.chosen)).length > 0);
  return { splits, withoutSubject, kept, notes };
}

/** Splits after `check` has read the pictures that have no fingerprint yet, unless the request is `quick`. */
export async function readAndSplit(
  library: Library,
  request: SplitRequest,
  check: (request: TaskInput<'check'>) => Promise<SourceReport>,
): Promise<SplitReport> {
  const filter = { datasetIds: splitScope(library, request.filter), excluded: 'show' as const };
  const sources = request.quick ? undefined : await check({ filter, decode: true });
  const report = await splitSubjects(library, request);
  if (sources?.missing)
    report.notes.push(
      `Missing, so that altered copies of them may not be found: ${counted(sources.missing, 'frame')}.`,
    );
  return report;
}
