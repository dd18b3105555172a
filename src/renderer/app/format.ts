import { withEntry } from '../../core/records/frame.ts';
import { count, counted } from '../../core/wording.ts';
import type { FrameSummary } from '../api/client.ts';

export { count, counted };

export function percent(fraction: number | null, digits = 2): string {
  return fraction === null ? '–' : `${(100 * fraction).toFixed(digits)}%`;
}

const dateAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function moment(time: number | string): string {
  return dateAndTime.format(new Date(time));
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function lastPart(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

export function frameName({
  name,
  entry,
  videoFrame,
}: Pick<FrameSummary, 'name' | 'entry' | 'videoFrame'>): string {
  if (videoFrame !== null) return `${name} #${videoFrame + 1}`;
  return withEntry(name, entry);
}

/** As in "a, b, c and 4 more". */
export function abridged(names: readonly string[], shown = 5): string {
  const rest = names.length - shown;
  return names.slice(0, shown).join(', ') + (rest > 0 ? ` and ${count(rest)} more` : '');
}

/** `wanted`, numbered if it is taken. */
export function freeName(wanted: string, taken: readonly { name: string }[]): string {
  let name = wanted;
  for (let copy = 2; taken.some((one) => one.name === name); copy++) name = `${wanted} ${copy}`;
  return name;
}
