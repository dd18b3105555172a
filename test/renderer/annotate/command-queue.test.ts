import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { CommandQueue } from '../../../src/renderer/annotate/command-queue.ts';
import { connection, OVERDUE_MS } from '../../../src/renderer/api/connection.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function behindSlowCommand() {
  const done: string[] = [];
  const answer = Promise.withResolvers<void>();
  const queue = new CommandQueue((dropped) => done.push(`gave up ${dropped}`));
  queue.add({ run: () => answer.promise });
  const press = (name: string, writes: boolean) =>
    queue.add({ run: async () => void done.push(name), writes: () => writes });
  const answered = async () => {
    answer.resolve();
    await vi.runAllTimersAsync();
  };
  return { done, press, answered };
}

test('an edit that was typed ahead waits for a slow answer, and the window is told meanwhile', async () => {
  const { done, press, answered } = behindSlowCommand();
  press('approve', true);
  await vi.advanceTimersByTimeAsync(2 * OVERDUE_MS);
  expect([done, connection.state.overdue]).toEqual([[], 1]);
  await answered();
  expect([done, connection.state.overdue]).toEqual([['approve'], 0]);
});

test.each([
  ['a step that was typed ahead', 0, false],
  ['any key pressed later', OVERDUE_MS, true],
])('%s gives up an overdue command, and the edits behind it', async (_, wait, writes) => {
  const { done, press, answered } = behindSlowCommand();
  press('approve', true);
  await vi.advanceTimersByTimeAsync(wait);
  press('key', writes);
  await vi.advanceTimersByTimeAsync(OVERDUE_MS);
  expect(done).toEqual(['gave up 1', 'key']);
  await answered();
  expect(done).toEqual(['gave up 1', 'key']);
});
