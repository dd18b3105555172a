import { basename } from 'node:path';
import type { Skipped } from '../../core/records/frame.ts';
import { count } from '../../core/wording.ts';
import { quoted } from '../text.ts';

/** Collects what readers did not use or had to assume. A sentence that repeats in one source is listed once. */
export class Notes {
  private readonly bySentence = new Map<
    string,
    { file: string; sentence: string; picture?: string; times: number }
  >();

  add({ source, file }: { source: string; file: string }, sentence: string, picture?: string): void {
    const key = `${source}\0${sentence}`;
    const note = this.bySentence.get(key) ?? { file, sentence, picture, times: 0 };
    note.times++;
    this.bySentence.set(key, note);
  }

  list(): Skipped[] {
    return Array.from(this.bySentence.values(), ({ file, sentence, picture, times }) => {
      const name = picture && quoted(basename(picture));
      if (times === 1) return { file, reason: name ? `For ${name}: ${sentence}` : sentence };
      return {
        file,
        reason: `${sentence} This happens ${count(times)} times${name ? `, first for ${name}` : ''}.`,
      };
    });
  }
}
