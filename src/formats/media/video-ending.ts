import { fstatSync, readSync } from 'node:fs';
import { withFile } from '../text.ts';

const MAX_PARTS = 100_000;
const EBML_HEADER = 0x1a45dfa3;
const EBML_SEGMENT = 0x18538067;
const MP4_BOXES = /^(?:ftyp|styp|moov|mdat|moof|sidx|free|skip|wide|uuid)$/;

/** Reads the size that a top-level part of an AVI, Matroska or MP4 file declares, if it declares one. */
function declaredBytes(head: Buffer): number | undefined {
  if (head.toString('latin1', 0, 4) === 'RIFF') return 8 + head.readUInt32LE(4);
  if ([EBML_HEADER, EBML_SEGMENT].includes(head.readUInt32BE())) {
    // Leading zeros give the size's own length. All ones is the "unknown" of a live recording.
    const length = Math.clz32(head[4]!) - 23;
    const ones = (1n << BigInt(7 * length)) - 1n;
    const size = (head.readBigUInt64BE(4) >> BigInt(64 - 8 * length)) & ones;
    return length > 8 || size === ones ? undefined : 4 + length + Number(size);
  }
  if (!MP4_BOXES.test(head.toString('latin1', 4, 8))) return undefined;
  const size = head.readUInt32BE();
  return size === 1 ? Number(head.readBigUInt64BE(8)) : size;
}

/** Whether a video ends before its container says it should. FFmpeg reads such a file without complaint. */
export function isCutOff(path: string): boolean {
  return withFile(path, (descriptor) => {
    const { size } = fstatSync(descriptor);
    let end = 0;
    for (let parts = 0; end < size && parts < MAX_PARTS; parts++) {
      const head = Buffer.alloc(16);
      readSync(descriptor, head, 0, head.length, end);
      const bytes = declaredBytes(head);
      if (!bytes) return false;
      end += bytes;
    }
    return end > size;
  });
}
