import { Store } from '../app/store.ts';

/** An answer that a person is waiting for is overdue after this long. */
export const OVERDUE_MS = 3000;

/** Counts the answers that are overdue. A backend that hangs gives no error, so only the time can tell. */
export const connection = new Store({ overdue: 0 });

/** Reports `answer` to the window for as long as it is overdue. */
export async function reportIfOverdue<Result>(
  answer: Promise<Result>,
  onOverdue?: () => void,
): Promise<Result> {
  let overdue = false;
  const timer = setTimeout(() => {
    overdue = true;
    connection.set({ overdue: connection.state.overdue + 1 });
    onOverdue?.();
  }, OVERDUE_MS);
  try {
    return await answer;
  } finally {
    clearTimeout(timer);
    if (overdue) connection.set({ overdue: connection.state.overdue - 1 });
  }
}
