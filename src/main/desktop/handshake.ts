/** What the desktop process prints once its window shows the studio. */
export const OPENED_LINE = 'Lineament is open.';
