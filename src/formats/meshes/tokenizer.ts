import { meshNumber } from './mesh.ts';

const LINE_FEED = 10;
const RETURN = 13;
const SPACE = 32;
const HASH = 35;
const SLASH = 47;
const ZERO = 48;

function isInWord(code: number): boolean {
  return code > SPACE && code !== HASH;
}

/** Reads OBJ word by word. Splitting a dense scan into lines and words would take longer than rendering it. */
export class Tokenizer {
  private readonly text: string;
  private at = 0;

  constructor(text: string) {
    // Every loop stops at a line's end, so none reads past the text.
    this.text = `${text}\n`;
  }

  /** Moves to the line's next word, if there is one before any comment. */
  more(): boolean {
    let code = this.code();
    for (; code <= SPACE && code !== LINE_FEED && code !== RETURN; code = this.code()) this.at++;
    return isInWord(code);
  }

  /** The word is empty if the line has no more. */
  word(): string {
    this.more();
    const start = this.at;
    this.passRest();
    return this.text.slice(start, this.at);
  }

  /** Reads one part of a word such as `1/2/3`. */
  integer(): number {
    const start = this.at;
    let value = 0;
    for (let code = this.code(); isInWord(code) && code !== SLASH; code = this.code()) {
      value = code >= ZERO && code <= ZERO + 9 ? 10 * value + code - ZERO : NaN;
      this.at++;
    }
    return value || meshNumber(this.text.slice(start, this.at));
  }

  /** Moves past a slash, and says whether the part after it is filled. */
  nextPart(): boolean {
    if (this.code() !== SLASH) return false;
    this.at++;
    return isInWord(this.code()) && this.code() !== SLASH;
  }

  passRest(): void {
    while (isInWord(this.code())) this.at++;
  }

  nextLine(): boolean {
    while (this.code() !== LINE_FEED && this.code() !== RETURN) this.at++;
    return ++this.at < this.text.length;
  }

  private code(): number {
    return this.text.charCodeAt(this.at);
  }
}
