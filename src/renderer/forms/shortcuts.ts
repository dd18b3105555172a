import { useHotkeys, type HotkeyItem } from '@mantine/hooks';
import type { DOMAttributes } from 'react';

const OWNS_ITS_KEYS = '[role=dialog], [role=menu], textarea, input:not([type=checkbox])';

/** This is noted in the capture phase, as Escape has closed the dialog by the time that it reaches the screen. */
let underDialog = false;
addEventListener('keydown', () => (underDialog = document.querySelector('[aria-modal=true]') !== null), {
  capture: true,
});

export function isForScreen({ target }: KeyboardEvent): boolean {
  return !(target as Element).closest(OWNS_ITS_KEYS) && !underDialog;
}

/** A screen's shortcuts, which must not act from behind a dialog or a menu. Only keys that step repeat when held. */
export function useShortcuts(actions: Record<string, () => void>, steppingKeys = /^(Arrow|Page)/): void {
  const hotkeys = Object.entries(actions).map(([keys, action]): HotkeyItem => [
    keys,
    (event) => {
      if (!isForScreen(event)) return;
      event.preventDefault();
      if (!event.repeat || steppingKeys.test(keys)) action();
    },
    { preventDefault: false },
  ]);
  useHotkeys(hotkeys, []);
}

function leaveField(): void {
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
}

/** Props that take the focus from a field once it is filled in, so that the screen's shortcuts work again. */
export const releasingKeys: DOMAttributes<HTMLElement> = {
  onClick: ({ target }) => (target as Element).closest('[role=option]') && leaveField(),
  onKeyUp: ({ key }) => ['Enter', 'Escape'].includes(key) && leaveField(),
};
