import { setTimeout as pause } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { callBackend } from '../../src/renderer/api/client.ts';
import { thumbnailQuery } from '../../src/renderer/api/pictures.ts';

vi.mock('../../src/renderer/api/client.ts', () => ({ callBackend: vi.fn<() => unknown>() }));

test('scrolling past thumbnails sends no more than the backend has answered', async () => {
  const answer = Promise.withResolvers<Response>();
  vi.mocked(callBackend).mockImplementation((_url, { signal }) => {
    const aborted = new Promise<never>((_, reject) => signal?.addEventListener('abort', reject));
    return Promise.race([answer.promise, aborted]);
  });
  const loads = [];
  for (let id = 0; id < 12; id++) {
    const inView = new AbortController();
    const { queryFn }: any = thumbnailQuery({ id, changed: false });
    loads.push(queryFn({ signal: inView.signal }).catch(() => {}));
    await (id < 4 ? vi.waitUntil(() => vi.mocked(callBackend).mock.calls.length > id) : pause(10));
    inView.abort();
  }
  expect(callBackend).toHaveBeenCalledTimes(4);
  answer.reject(new Error('Stopped.'));
  await Promise.all(loads);
});
