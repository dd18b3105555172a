import { sum } from '../numbers.ts';

/** A name may hold control characters, which XML forbids and TeX obeys. */
export function withoutControls(text: string): string {
  return text.replaceAll(/\p{Cc}/gu, ' ');
}

/** In lower-case Latin letters. No font is at hand to measure, so it errs on the wide side. */
function letterWidth(letter: string): number {
  if (/[^\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\u0020-\u206f]|[MWmw@%]/u.test(letter)) return 1.9;
  return /\p{Lu}/u.test(letter) ? 1.4 : 1;
}

export function textWidth(text: string, widthOf = letterWidth): number {
  return sum(Array.from(text, widthOf));
}

/** Lines of at most `width`, broken at spaces, and within a word only if it is wider than `wordWidth`. */
export function wrapText(text: string, width: number, widthOf = letterWidth, wordWidth = width): string[] {
  const lines: string[] = [];
  const append = (part: string, gap: string, most: number): void => {
    const joined = lines.at(-1) + gap + part;
    if (lines.length > 0 && textWidth(joined, widthOf) <= most) lines[lines.length - 1] = joined;
    else lines.push(part);
  };
  for (const word of withoutControls(text).match(/\S+/g) ?? []) {
    if (textWidth(word, widthOf) <= wordWidth) append(word, ' ', width);
    else Array.from(word).forEach((letter, i) => append(letter, i ? '' : ' ', wordWidth));
  }
  return lines;
}
