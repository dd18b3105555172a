import { InvalidArgumentError, type Command } from 'commander';
import type { ScanOptions } from '../../core/records/scan-options.ts';
import { fullPath } from '../../files/paths.ts';

export function integer(text: string): number {
  if (/^-?\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number.');
}

/** A job may be resumed from another folder, so its paths are absolute. */
export function absolute(text: string): string {
  if (!text) throw new InvalidArgumentError('A path cannot be empty.');
  return fullPath(text);
}

/** For an option that may be repeated. */
export function collecting<Item>(parse: (text: string) => Item): (text: string, earlier?: Item[]) => Item[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

export function pair(text: string): [name: string, value: string] {
  const [, name, value] = /^([^=]+)=(.*)$/.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Give NAME=VALUE.');
  return [name, value!];
}

export function choice<Choice extends string>(choices: readonly Choice[]): (text: string) => Choice {
  return (text) => {
    const chosen = choices.find((choice) => choice === text.toLowerCase());
    if (!chosen) throw new InvalidArgumentError(`Choose from ${choices.join(', ')}.`);
    return chosen;
  };
}

export function pixelOrigin(text: string): number {
  return Number(choice(['0', '1'])(text));
}

/** The parsed options then hold these `ScanOptions`. */
export function addScanOptions<Target extends Command>(command: Target): Target {
  return command
    .option('--origin <0|1>', 'Say whether the labels count pixels from 0 or from 1.', pixelOrigin)
    .option('--frame-offset <n>', "Add this to a label's frame number to find its image.", integer)
    .option(
      '--pattern <pattern>',
      'Read the subject and the sequence from each path, as in "{subject}_{sequence}_*".',
    );
}

export function scanOptionsOf({ origin, frameOffset, pattern }: ScanOptions): ScanOptions {
  return { origin, frameOffset, pattern };
}

export function decimal(text: string): number {
  if (text.trim() && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('Give a number.');
}
