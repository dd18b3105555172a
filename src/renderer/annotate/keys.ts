import { isForScreen } from '../forms/shortcuts.ts';

const MAC = navigator.userAgent.includes('Mac OS');

const SYMBOLS: Record<string, string> = {
  Mod: MAC ? '⌘' : 'Ctrl',
  Alt: MAC ? '⌥' : 'Alt',
  ArrowLeft: '←',
  ArrowRight: '→',
  ArrowUp: '↑',
  ArrowDown: '↓',
  Escape: 'Esc',
  PageUp: 'PgUp',
  PageDown: 'PgDn',
};

/** A key press as actions name it, such as `A`, `Mod+Shift+Z` or `?`. */
export function chordOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  // On a keyboard with another script, a letter is known by the position of its key.
  const foreign = /^\p{L}$/u.test(key) && !/[a-z]/i.test(key) && code.startsWith('Key');
  const name = foreign ? code.slice(3) : key === ' ' ? 'Space' : key.length === 1 ? key.toUpperCase() : key;
  // Whether a digit or a sign needs Shift depends on the layout.
  const shifted = shiftKey && /^[A-Z]/.test(name);
  return [(ctrlKey || metaKey) && 'Mod', altKey && 'Alt', shifted && 'Shift', name].filter(Boolean).join('+');
}

export function chordLabel(chord: string): string {
  return chord.replace(/\w+/g, (part) => SYMBOLS[part] ?? part);
}

/** Lists, dialogs and fields handle their own keys, and a control that has the focus handles Space. */
export function isForEditor(event: KeyboardEvent): boolean {
  const kept = (event.target as Element).matches(
    event.key === ' ' ? 'select, button, input, summary' : 'select',
  );
  // The key that opened this screen may still be on its way up to the window.
  return !kept && !event.defaultPrevented && isForScreen(event);
}

/** Takes the focus from a clicked button, or Space would press it again instead of playing the video. */
export function releaseFocus({ detail, target }: MouseEvent): void {
  const control = (target as Element).closest<HTMLElement>(
    'button:not([aria-haspopup]), input[type=checkbox]',
  );
  if (detail > 0 && !control?.closest('[role=dialog]')) control?.blur();
}
