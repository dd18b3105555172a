import type { Frame } from '../../../src/core/records/frame.ts';

/** By relative path, as `scratch` takes them. */
export type Files = Record<string, string | Uint8Array>;

/** Point i is (10.5 + i + shift, 200 + 2 i). */
export function pointRows(count: number, shift = 0) {
  return Array.from({ length: count }, (_, i) => [10.5 + i + shift, 200 + 2 * i]);
}

export function padded(value: number, digits: number) {
  return String(value).padStart(digits, '0');
}

export function under(folder: string, files: Files): Files {
  return Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]));
}

export function pointsOf(frame: Frame) {
  return [...(frame.faces[0]?.landmarks?.points ?? [])];
}
