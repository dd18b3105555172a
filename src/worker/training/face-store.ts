import { readSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { InputError, messageOf } from '../../core/errors.ts';
import type { FaceLoader } from '../../core/models/interface/training.ts';
import type { GreyImage } from '../../core/records/frame.ts';
import { ScratchFile } from '../../files/staging.ts';

/** Threads share the process's descriptors, so this is all that one needs to read the faces. */
export interface StoredFaces {
  descriptor: number;
  /** (faces × 3): each crop's offset, width and height. */
  places: Float64Array;
}

/** The training faces' crops, kept on disk so that memory does not grow with the set. */
export class FaceStore implements Disposable {
  private readonly file = writing(() => new ScratchFile());
  private readonly places: number[] = [];
  private end = 0;

  get stored(): StoredFaces {
    return { descriptor: this.file.descriptor, places: Float64Array.from(this.places) };
  }

  add({ width, height, pixels }: GreyImage): void {
    writing(() => this.file.append(pixels));
    this.places.push(this.end, width, height);
    this.end += pixels.length;
  }

  [Symbol.dispose](): void {
    this.file[Symbol.dispose]();
  }
}

function writing<T>(write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw new InputError(
      `Cannot keep the training faces in ${tmpdir()} (${messageOf(error)}). Set TMPDIR to a folder with room.`,
    );
  }
}

export function faceLoader({ descriptor, places }: StoredFaces): FaceLoader {
  return (face, pyramid) => {
    const pixels = pyramid.allocate(places[3 * face + 1]!, places[3 * face + 2]!);
    readSync(descriptor, pixels, 0, pixels.length, places[3 * face]!);
  };
}
