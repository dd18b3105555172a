/** Reads a database that is not ours to write. Even a read-only connection would make `-wal` and `-shm` files beside it. */
import { statSync } from 'node:fs';
import { InputError } from '../../core/errors.ts';
import { faultOf } from '../../files/faults.ts';
import { copyToStaging, libraryStaging } from '../../files/library-files.ts';
import { headOf } from '../../files/library-names.ts';
import { realPath } from '../../files/paths.ts';
import type { Staging } from '../../files/staging.ts';
import { Connection, openDatabase } from './connection.ts';

const MAX_ATTEMPTS = 5;
/** A log's header changes whenever the log starts again. */
const WAL_HEADER_BYTES = 32;

/** While this stays the same, the database is as it was and its log has only grown. */
function stateOf(file: string): string {
  const { size, mtimeNs } = statSync(file, { bigint: true });
  return `${size} ${mtimeNs} ${headOf(`${file}-wal`, WAL_HEADER_BYTES)}`;
}

/** Copies one moment of a database byte for byte, and opens the copy at this version's schema. */
export function openCopyIn(staging: Staging, given: string): Connection['db'] {
  const file = realPath(given);
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    const name = `${attempt}.sqlite`;
    let copy: string;
    try {
      const before = stateOf(file);
      copy = copyToStaging(file, staging, name)!;
      for (const log of ['-wal', '-journal']) copyToStaging(file + log, staging, name + log);
      if (stateOf(file) !== before) continue;
    } catch (error) {
      throw new InputError(`Cannot take a copy of ${given} to read. ${faultOf(error)}`);
    }
    return openDatabase(copy, undefined, { copyOf: given });
  }
  throw new InputError(`${given} keeps changing. Try again when its job has ended.`);
}

/** Opens a copy of another library's database in this library's folder. Disposing of it deletes the copy. */
export function openOtherLibrary(libraryDir: string, file: string): Connection {
  using scope = new DisposableStack();
  const db = openCopyIn(scope.use(libraryStaging(libraryDir)), file);
  scope.defer(() => db.close());
  const held = scope.move();
  return Object.assign(new Connection(db), { [Symbol.dispose]: () => held.dispose() });
}
