import type { DOMAttributes } from 'react';

/** As the `ref` of a list's chosen row, keeps that row in view. */
export function reveal(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: 'nearest' });
}

function leaveField(): void {
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
}

/** Props that take the focus from a field once it is filled in, so that the screen's shortcuts work again. */
export const releasingKeys: DOMAttributes<HTMLElement> = {
  onClick: ({ target }) => (target as Element).closest('[role=option]') && leaveField(),
  onKeyUp: ({ key }) => ['Enter', 'Escape'].includes(key) && leaveField(),
};
