/**
 * This is the part of `personalise-all` that a library and plain files share. They differ in where the models are
 * stored.
 */

import type { SubjectOutcome } from '../../../contracts/personalise.ts';
import { InputError } from '../../../core/errors.ts';
import type { Skipped } from '../../../core/records/frame.ts';
import { onAllCores } from '../../jobs/all-cores.ts';
import type { ProgressWatcher } from '../../jobs/task-context.ts';
import type { WorkerProcess } from '../../jobs/worker-process.ts';

interface Personalised {
  subjects: SubjectOutcome[];
  skipped: Skipped[];
}

/** Adapts a model to each subject, on all cores. A subject whose frames cannot be used is skipped, and stops no other. */
export async function personaliseAll<Subject extends { name: string }>(
  subjects: readonly Subject[],
  hooks: ProgressWatcher,
  adapt: (subject: Subject, worker: WorkerProcess) => Promise<Omit<SubjectOutcome, 'subject'>>,
): Promise<Personalised> {
  const outcomes = await onAllCores(
    'Subjects',
    subjects,
    hooks,
    async (subject, worker): Promise<SubjectOutcome | Skipped> => {
      try {
        return { subject: subject.name, ...(await adapt(subject, worker)) };
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        return { file: `subject ${subject.name}`, reason: error.message };
      }
    },
  );
  return {
    subjects: outcomes.filter((outcome) => 'subject' in outcome),
    skipped: outcomes.filter((outcome) => 'reason' in outcome),
  };
}

/** This is a step of its own because a single shard may well have no subject. */
export function requireAdapted({ subjects, skipped }: Personalised): void {
  if (subjects.length === 0)
    throw new InputError(`No subject could be adapted to. ${skipped.at(-1)!.reason}`);
}
