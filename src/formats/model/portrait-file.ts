import { gunzipSync, gzipSync } from 'node:zlib';
import { readFileSync } from 'node:fs';
import { decode, encode, ExtensionCodec } from '@msgpack/msgpack';
import { InputError } from '../../core/errors.ts';
import type { PortraitModel } from '../../core/synthesis/portraits/portrait.ts';

// MessagePack in gzip, whose checksum finds damage. The file ships with the code that reads it.
const VERSION = 1;
/** Textures, the only long vectors, are kept to this step: about half a grey level. */
const TEXTURE_STEP = 1 / 400;
const LONGEST_EXACT = 4096;

const extensionCodec = new ExtensionCodec();
extensionCodec.register({
  type: 0,
  encode: (value) => {
    if (!(value instanceof Float32Array)) return null;
    if (value.length <= LONGEST_EXACT) return encode([0, [...value]], { forceFloat32: true });
    // Differences from the last pixel's same channel are small, and so compress well.
    const steps = Array.from(value, (level) => Math.round(level / TEXTURE_STEP));
    return encode([TEXTURE_STEP, steps.map((count, i) => count - (steps[i - 3] ?? 0))]);
  },
  decode: (bytes) => {
    const [step, values] = decode(bytes) as [number, number[]];
    const vector = new Float32Array(values);
    if (step === 0) return vector;
    for (let i = 3; i < vector.length; i++) vector[i]! += vector[i - 3]!;
    return vector.map((count) => count * step);
  },
});

export function encodePortraitModel(model: PortraitModel): Buffer {
  return gzipSync(encode({ version: VERSION, model }, { extensionCodec }), { level: 9 });
}

export function readPortraitModel(path: string): PortraitModel {
  try {
    const stored = decode(gunzipSync(readFileSync(path)), { extensionCodec });
    const { version, model } = stored as { version: number; model: PortraitModel };
    if (version !== VERSION) throw new Error(`Format ${version}.`);
    return model;
  } catch (cause) {
    throw new InputError(`${path} is missing or damaged. Install Lineament again.`, { cause });
  }
}
