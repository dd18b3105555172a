import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { InputError } from '../../core/errors.ts';
import { libraryStaging, moveLibraryFile } from '../../files/library-files.ts';
import { journalModeFor } from './journal-mode.ts';
import { APPLICATION_ID, migrations } from './migrations/index.ts';
import { backupsDir } from './paths.ts';

/** How long a write waits for another process's. */
const BUSY_TIMEOUT_MS = 30_000;

export class DamagedLibrary extends InputError {}

/** Turns SQLite's errors about the disk or the file into a line that a user can act on. */
export function explainSqliteError(error: unknown, file: string): unknown {
  if (!(error instanceof Database.SqliteError)) return error;
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(error.code)) {
    return new DamagedLibrary(
      `${file} is damaged (${error.message}). See "lineament backup restore --help".`,
    );
  }
  if (error.code === 'SQLITE_CONSTRAINT_TRIGGER') return new InputError(error.message);
  if (/^SQLITE_IOERR_\w*LOCK/.test(error.code)) {
    return new InputError(`Cannot use ${file}: its drive cannot lock files. Keep the library on another.`);
  }
  if (/^SQLITE_(FULL|IOERR)/.test(error.code)) {
    return new InputError(`Cannot write to ${file}: the disk is full or failing. Earlier work is safe.`);
  }
  if (/^SQLITE_(BUSY|READONLY|CANTOPEN)/.test(error.code)) {
    return new InputError(`Cannot use ${file}: ${error.message}.`);
  }
  return error;
}

/**
 * SQLite compiles a statement again for each new value of a limit, or of a parameter that it compares with a partial
 * index's condition. That takes twenty times as long as a lookup. A unary plus hides the value from its planner.
 */
function withOpaqueParameters(sql: string): string {
  return sql.replaceAll(/(?<=(?:[=<>]|LIMIT|OFFSET) )(?=[?:@])/g, '+');
}

/** A connection with its prepared statements. */
export class Connection implements Disposable {
  readonly db: Database.Database;
  private readonly statements = new Map<string, Database.Statement>();

  constructor(db: Database.Database) {
    this.db = db;
  }

  /** Rises with every change to the library, by any process. */
  get revision(): number {
    return this.value('SELECT revision FROM library')!;
  }

  /** Runs `query` on one consistent state of the database. */
  read<Result>(query: () => Result): Result {
    try {
      return this.db.transaction(query)();
    } catch (error) {
      throw explainSqliteError(error, this.db.name);
    }
  }

  run(sql: string, ...params: unknown[]): Database.RunResult {
    return this.prepared(sql).run(...params);
  }

  /** Returns the new row's id. */
  insert(sql: string, ...params: unknown[]): number {
    return Number(this.run(sql, ...params).lastInsertRowid);
  }

  row<Row>(sql: string, ...params: unknown[]): Row | undefined {
    return this.prepared(sql)
      .pluck(false)
      .get(...params) as Row | undefined;
  }

  rows<Row>(sql: string, ...params: unknown[]): Row[] {
    return this.prepared(sql)
      .pluck(false)
      .all(...params) as Row[];
  }

  /** The first column of the first row. */
  value<Value = number>(sql: string, ...params: unknown[]): Value | undefined {
    return this.prepared(sql)
      .pluck()
      .get(...params) as Value | undefined;
  }

  values<Value = number>(sql: string, ...params: unknown[]): Value[] {
    return this.prepared(sql)
      .pluck()
      .all(...params) as Value[];
  }

  /** Rows as arrays, which cost less than objects. */
  tuples<Tuple>(sql: string, ...params: unknown[]): Tuple[] {
    return this.prepared(sql)
      .raw()
      .all(...params) as Tuple[];
  }

  close(): void {
    this.db.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  private prepared(sql: string): Database.Statement {
    let statement = this.statements.get(sql);
    if (!statement) this.statements.set(sql, (statement = this.db.prepare(withOpaqueParameters(sql))));
    return statement;
  }
}

/** Makes a cache of which each connection has its own, for as long as it lives. */
export function perConnection<Cache extends object>(make: () => Cache): (connection: Connection) => Cache {
  const caches = new WeakMap<Connection, Cache>();
  return (connection) => caches.get(connection) ?? caches.set(connection, make()).get(connection)!;
}

/** The schema's version, 0 for an empty database. Refuses what this program must not write to. */
export function schemaVersion(db: Database.Database, known = migrations.length, file = db.name): number {
  const { application, version, tables } = db
    .prepare<[], { application: number; version: number; tables: number }>(
      `SELECT application_id AS application, user_version AS version,
        (SELECT count(*) FROM sqlite_schema) AS tables FROM pragma_application_id, pragma_user_version`,
    )
    .get()!;
  if (application !== APPLICATION_ID && (application || version || tables)) {
    throw new InputError(`${file} is another program's database, not a Lineament library.`);
  }
  if (version > known) {
    throw new InputError(`${file} was written by a newer Lineament. Update Lineament to open it.`);
  }
  return version;
}

/** Opens a library's database without writing to it. */
export function openReadOnly(file: string, known = migrations.length): Database.Database {
  let db: Database.Database | undefined;
  try {
    db = new Database(file, { readonly: true, timeout: BUSY_TIMEOUT_MS });
    schemaVersion(db, known);
    return db;
  } catch (error) {
    db?.close();
    throw explainSqliteError(error, file);
  }
}

/** A name for a new backup, which sorts by time. */
export function backupName(reason: string): string {
  return `${new Date().toISOString().replaceAll(':', '-')}_${reason}.sqlite`;
}

/**
 * Opens a library's database, and creates or upgrades it if needed. A copy is upgraded with no backup, and its errors
 * name the file that it is a `copyOf`.
 */
export function openDatabase(
  file: string,
  steps = migrations,
  { copyOf }: { copyOf?: string } = {},
): Database.Database {
  let db: Database.Database | undefined;
  try {
    db = new Database(file, { timeout: BUSY_TIMEOUT_MS });
    const version = schemaVersion(db, steps.length, copyOf);
    db.pragma('page_size = 8192');
    const journal = journalModeFor(dirname(file));
    setJournalMode(db, journal);
    // An acknowledged edit must outlive a power cut. A rollback journal's removal is synced only with EXTRA.
    db.pragma(`synchronous = ${journal === 'WAL' ? 'FULL' : 'EXTRA'}`);
    // On macOS a plain sync leaves the data in the drive's cache. Other systems ignore this.
    db.pragma('fullfsync = ON');
    db.pragma('foreign_keys = ON');
    db.pragma('secure_delete = ON');
    db.pragma('temp_store = MEMORY');
    db.pragma(`journal_size_limit = ${64 * 2 ** 20}`);
    if (version > 0 && version < steps.length && !copyOf) backUpBeforeUpgrade(db);
    if (version < steps.length) migrate(db, steps);
    return db;
  } catch (error) {
    db?.close();
    throw explainSqliteError(error, copyOf ?? file);
  }
}

/** When two processes create one library at once, SQLite refuses one of them here without waiting. */
function setJournalMode(db: Database.Database, mode: string, tries = 10): void {
  try {
    db.pragma(`journal_mode = ${mode}`);
  } catch (error) {
    if (tries === 1 || !(error instanceof Database.SqliteError && error.code === 'SQLITE_BUSY')) throw error;
    // Unlike the pragma, this waits for the other process.
    db.exec('BEGIN IMMEDIATE; ROLLBACK');
    setJournalMode(db, mode, tries - 1);
  }
}

function backUpBeforeUpgrade(db: Database.Database): void {
  const libraryDir = dirname(db.name);
  using staging = libraryStaging(libraryDir);
  const copy = join(staging.path, 'backup');
  db.prepare('VACUUM INTO ?').run(copy);
  moveLibraryFile(libraryDir, copy, join(backupsDir(libraryDir), backupName('before-upgrade')));
}

function migrate(db: Database.Database, steps: readonly string[]): void {
  db.transaction(() => {
    // Another process may have done it while this one waited for the lock.
    for (const step of steps.slice(schemaVersion(db, steps.length))) db.exec(step);
    db.pragma(`application_id = ${APPLICATION_ID}`);
    db.pragma(`user_version = ${steps.length}`);
  }).immediate();
}
