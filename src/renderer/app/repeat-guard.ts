const CONTROL = 'button, [role=button], [role=menuitem]';

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * Makes a double-click on a button, or a held Enter, act once. The second click is dropped wherever it lands,
 * because the first may have put another frame or dialog under the pointer. Buttons that are meant to be clicked
 * in quick succession are marked `data-repeats`.
 */
export function guardAgainstRepeats(): void {
  let first: Element | null = null;
  const onClick = (event: MouseEvent): void => {
    const control = (event.target as Element).closest(CONTROL);
    if (event.detail === 1) first = control;
    if (event.detail < 2 || (control === first && (!control || control.closest('[data-repeats]')))) return;
    swallow(event);
  };
  const onKey = (event: KeyboardEvent): void => {
    if (event.repeat && event.key === 'Enter' && !(event.target as Element).matches('textarea'))
      swallow(event);
  };
  addEventListener('click', onClick, { capture: true });
  addEventListener('dblclick', onClick, { capture: true });
  addEventListener('keydown', onKey, { capture: true });
}
