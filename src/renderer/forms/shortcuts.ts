import type { HotkeyItem } from '@mantine/hooks';

const OWNS_ITS_KEYS = '[role=dialog], [role=menu], [role=slider], .recharts-wrapper';

/** A screen's shortcuts, which must not act from behind a dialog or a menu. */
export function outsideDialogs(actions: Record<string, () => void>): HotkeyItem[] {
  return Object.entries(actions).map(([keys, action]) => [
    keys,
    (event) => {
      if ((event.target as Element).closest(OWNS_ITS_KEYS) || document.querySelector('[aria-modal=true]'))
        return;
      event.preventDefault();
      action();
    },
    { preventDefault: false },
  ]);
}
