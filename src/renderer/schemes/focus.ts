import type { DOMAttributes } from 'react';

/** As the `ref` of a list's chosen row, keeps that row in view. */
export function reveal(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: 'nearest' });
}

function leaveField(): void {
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
}

/** For an element around fields: one that kept the focus once answered would keep the screen's keys too. */
export const releasingKeys: DOMAttributes<HTMLElement> = {
  onClick: ({ target }) => (target as Element).closest('[role=option]') && leaveField(),
  onKeyUp: ({ key }) => ['Enter', 'Escape'].includes(key) && leaveField(),
};
