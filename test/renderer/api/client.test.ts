import { QueryObserver } from '@tanstack/react-query';
import { expect, onTestFinished, test, vi } from 'vitest';

vi.mock('@mantine/notifications', () => ({}));
vi.stubGlobal('location', new URL('http://localhost/'));
const { queryClient, refresh } = await import('../../../src/renderer/api/client.ts');

test.each([
  { restart: true, initialData: undefined },
  { restart: true, initialData: 'old' },
  { restart: false, initialData: undefined },
  { restart: false, initialData: 'old' },
])('an answer from before a change does not stay on screen: %o', async ({ restart, initialData }) => {
  const early = Promise.withResolvers<string>();
  const queryFn = vi.fn<() => Promise<string>>().mockReturnValueOnce(early.promise).mockResolvedValue('new');
  const observer = new QueryObserver(queryClient, { queryKey: [restart, initialData], queryFn, initialData });
  onTestFinished(observer.subscribe(() => {}));
  void observer.refetch();
  const refreshed = refresh(restart);
  early.resolve('old');
  await refreshed;
  expect(observer.getCurrentResult().data).toBe('new');
  expect(queryFn).toHaveBeenCalledTimes(2);
});
