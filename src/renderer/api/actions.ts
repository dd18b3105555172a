import { notifications } from '@mantine/notifications';
import { MutationObserver } from '@tanstack/react-query';
import { queryClient } from './client.ts';

export function announce(message: string): void {
  notifications.show({ message });
}

/** Runs a change that has no form of its own. A failure shows as a notification. */
export function runAction(action: () => Promise<unknown>): void {
  new MutationObserver(queryClient, { mutationFn: action }).mutate().catch(() => {});
}
