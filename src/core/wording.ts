export function count(value: number): string {
  return value.toLocaleString('en');
}

/** As in "1 frame" and "2,560 frames". */
export function counted(value: number, noun: string): string {
  return `${count(value)} ${nounFor(value, noun)}`;
}

/** As in "2560 frames", for text that a script may read. */
export function plural(value: number, noun: string): string {
  return `${value} ${nounFor(value, noun)}`;
}

/** As in "3 subjects (a, b, ...)". */
export function namedSubjects(names: readonly string[], shown: number): string {
  return `${plural(names.length, 'subject')} (${firstNames(names, shown)})`;
}

export function firstNames(names: readonly string[], shown: number): string {
  return names.slice(0, shown).join(', ') + (names.length > shown ? ', ...' : '');
}

function nounFor(value: number, noun: string): string {
  return value === 1 ? noun : `${noun}s`;
}
