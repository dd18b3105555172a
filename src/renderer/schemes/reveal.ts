/** As the `ref` of a list's chosen row, keeps that row in view. */
export function reveal(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: 'nearest' });
}
