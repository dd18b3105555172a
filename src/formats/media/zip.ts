import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { InputError } from '../../core/errors.ts';
import { namingFaults } from './media-fault.ts';
import { openFiles } from './open-files.ts';

const MAX_MEMBERS = 200_000;
const MAX_MEMBER_MB = 64;

interface Archive {
  zip: ZipFile;
  members: Map<string, Entry>;
  close(): void;
}

const withArchive = openFiles(async (path): Promise<Archive> => {
  const zip = await yauzl.openPromise(path, { autoClose: false });
  try {
    if (zip.entryCount > MAX_MEMBERS) throw new InputError(`the archive has over ${MAX_MEMBERS} members`);
    const members = new Map<string, Entry>();
    for await (const entry of zip.eachEntry()) {
      if (!/\/$|(^|\/)(\.|__MACOSX\/)/.test(entry.fileName)) members.set(entry.fileName, entry);
    }
    return { zip, members, close: () => zip.close() };
  } catch (error) {
    zip.close();
    throw error;
  }
});

/** Lists an archive's files in the order in which they are stored, without hidden ones. */
export function listZip(path: string): Promise<string[]> {
  return namingFaults({ path }, () => withArchive(path, async ({ members }) => [...members.keys()]));
}

export function readZipMember(path: string, name: string): Promise<Buffer> {
  return withArchive(path, async ({ zip, members }) => {
    const entry = members.get(name);
    if (!entry) throw new InputError('the archive has no such member');
    if (entry.uncompressedSize > MAX_MEMBER_MB * 2 ** 20) {
      throw new InputError(`it unpacks to over the limit of ${MAX_MEMBER_MB} MB`);
    }
    // yauzl stops as soon as a member outgrows its declared size, but leaves checksums to its caller.
    const bytes = await buffer(await zip.openReadStreamPromise(entry));
    if (crc32(bytes) !== entry.crc32) throw new InputError('its checksum is wrong');
    return bytes;
  });
}
