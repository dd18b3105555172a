import { notifications } from '@mantine/notifications';
import { useMutation } from '@tanstack/react-query';

export function announce(message: string): void {
  notifications.show({ message });
}

/** Runs a change that has no form of its own. A failure shows as a notification. */
export function useMutate(): (action: () => Promise<unknown>) => void {
  return useMutation({ mutationFn: (action: () => Promise<unknown>) => action() }).mutate;
}
