import { fstatSync, readFileSync, readSync } from 'node:fs';
import { InputError } from '../../core/errors.ts';
import { withFile } from '../text.ts';
import { MAX_VARIABLE_BYTES, type MatValue } from './mat-value.ts';
import { HEADER_BYTES, mat5Variable } from './mat5.ts';

const Version = { level5: 0x0100, hdf5: 0x0200 };

/** Reads one variable of a MAT file of version 5 to 7.3. Errors do not name the file. */
export async function withMatVariable<T>(
  path: string,
  name: string,
  use: (value: MatValue) => T,
): Promise<T> {
  const useIfThere = (value?: MatValue): T => {
    if (!value) throw new InputError(`It has no variable named ${name}.`);
    return use(value);
  };
  const level5 = withFile(path, (descriptor) => {
    const header = Buffer.alloc(HEADER_BYTES);
    readSync(descriptor, header, 0, HEADER_BYTES, 0);
    const mark = header.toString('latin1', 126);
    const little = mark === 'IM';
    const version = little ? header.readUInt16LE(124) : mark === 'MI' && header.readUInt16BE(124);
    if (version === Version.hdf5) return undefined;
    if (version !== Version.level5) throw new InputError('It is not a MAT file of version 5 to 7.3.');
    if (fstatSync(descriptor).size > MAX_VARIABLE_BYTES) {
      throw new InputError(`It is larger than the limit of ${MAX_VARIABLE_BYTES / 2 ** 20} MB.`);
    }
    return { bytes: readFileSync(descriptor), little };
  });
  if (level5) return useIfThere(mat5Variable(level5.bytes, level5.little, name));
  return (await import('./mat73.ts')).withMat73Variable(path, name, useIfThere);
}
