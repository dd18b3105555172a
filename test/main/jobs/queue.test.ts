import { expect, test, vi } from 'vitest';
import { JobQueue } from '../../../src/main/jobs/queue.ts';
import { tasks } from '../../../src/main/jobs/tasks.ts';
import { openLibrary } from '../../support/lab.ts';

/** Makes a kind of job run until the test ends it, or it is cancelled. */
function hold(kind: 'check' | 'duplicates') {
  const running: { finish: (result) => void; fail: (error) => void }[] = [];
  vi.spyOn(tasks[kind], 'run').mockImplementation(
    (_library, _request, { signal, onProgress }) =>
      new Promise<any>((finish, fail) => {
        running.push({ finish, fail });
        onProgress({ step: 'Working', done: 1, total: 2 });
        signal.addEventListener('abort', () => fail(signal.reason));
      }),
  );
  return running;
}

const statesIn = (queue: JobQueue) =>
  queue
    .list()
    .map(({ state }) => state)
    .reverse();

test('jobs of one queue take turns, other queues do not wait, and each ends as it should', async () => {
  const checks = hold('check');
  hold('duplicates');
  const library = openLibrary();
  const queue = new JobQueue(library);
  const [first, second, third] = [1, 2, 3].map(() => queue.start('check', { filter: {} }));
  queue.start('duplicates', { filter: {} });
  await expect.poll(() => statesIn(queue)).toEqual(['running', 'queued', 'queued', 'running']);
  expect(queue.get(first.id).progress).toMatchObject({ step: 'Working', done: 1, total: 2 });

  queue.cancel(second.id);
  await expect(second.outcome).rejects.toThrow('Cancelled');
  expect(statesIn(queue)).toEqual(['running', 'cancelled', 'queued', 'running']);
  checks[0].fail(new Error('It broke.'));
  await expect.poll(() => checks.length).toBe(2);
  checks[1].finish({ frames: 3 });
  await third.outcome;
  expect([queue.get(first.id).error, queue.get(third.id).result]).toEqual(['It broke.', { frames: 3 }]);
  expect(() => queue.resume(third.id)).toThrow('cannot be resumed');

  await queue.close();
  expect(statesIn(new JobQueue(library))).toEqual(['failed', 'cancelled', 'done', 'interrupted']);
});

test("another queue sees a live job's progress, and neither takes it over nor clears it", async () => {
  hold('check');
  const library = openLibrary();
  const [owner, other] = [new JobQueue(library), new JobQueue(openLibrary(library.dir))];
  const { id } = owner.start('check', { filter: {} });
  await expect.poll(() => other.get(id).progress?.step, { timeout: 20_000 }).toBe('Working');
  expect(() => other.resume(id)).toThrow('is running');
  other.clear();
  expect(statesIn(other)).toEqual(['running']);
  await owner.close();
  other.clear();
  expect(other.list()).toEqual([]);
});
