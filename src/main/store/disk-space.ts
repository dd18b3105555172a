import { statfs } from 'node:fs/promises';

/** Pictures must never fill the disk that labels are saved on. */
const RESERVE_BYTES = 500e6;

export async function hasDiskSpace(folder: string, bytes: number): Promise<boolean> {
  const { bavail, bsize } = await statfs(folder);
  return bytes <= bavail * bsize - RESERVE_BYTES;
}
