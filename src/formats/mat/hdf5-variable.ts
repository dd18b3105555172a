import { Dataset, File, Group, ready, type Entity, type Reference } from 'h5wasm/node';
import { elementCount, emptyMatrix, damaged, load, type MatValue, type StoredValue } from './mat-value.ts';

const H5T = { integer: 0, float: 1, reference: 7 };
const REFERENCED = '/#refs#';

// By default HDF5 prints its errors and h5wasm goes on with whatever was in memory.
(await ready).activate_throwing_error_handler();

/** Reads one variable of a version 7.3 MAT file, which is HDF5. If this throws, h5wasm must not be used again. */
export function hdf5Variable(path: string, name: string, fields: readonly string[]): MatValue | undefined {
  const file = new File(path, 'r');
  const value = file.keys().includes(name)
    ? load(new Mat73(file, fields).valueOf(file.get(name)), fields)
    : undefined;
  file.close();
  return value;
}

class Mat73 {
  private readonly file: File;
  private readonly fields: readonly string[];
  private pathByAddress: Map<string, string> | undefined;

  constructor(file: File, fields: readonly string[]) {
    this.fields = fields;
    this.file = file;
  }

  valueOf(entity: Entity | null): StoredValue {
    if (entity instanceof Group) return this.structsOf(entity);
    if (!(entity instanceof Dataset)) return { kind: 'other' };
    const { type, size, shape } = entity.metadata;
    if (!shape || (type !== H5T.float && type !== H5T.integer) || size > 8) return { kind: 'other' };
    if (type === H5T.integer) {
      const { MATLAB_empty: empty, MATLAB_class: arrayClass } = entity.attrs;
      // An empty array holds its dimensions in place of values.
      if (empty) return emptyMatrix;
      if (arrayClass?.value === 'char') return { kind: 'other' };
    }
    elementCount(shape);
    const stored = entity.value as ArrayLike<number | bigint>;
    const values = stored instanceof Float64Array ? stored : Float64Array.from(stored, Number);
    // HDF5 lists the fastest-running dimension last, MATLAB first.
    return { kind: 'numbers', shape: shape.toReversed(), values };
  }

  /** A single struct holds its fields. In an array, each field is a list of references with no class. */
  private structsOf(group: Group): StoredValue {
    const names = group.keys().filter((name) => this.fields.includes(name));
    // Each call into HDF5 is slow, so a member is opened once.
    const members = new Map(names.map((name) => [name, group.get(name)]));
    const referencesIn = (name: string): Reference[] | undefined => {
      const member = members.get(name);
      const listed = member instanceof Dataset && member.metadata.type === H5T.reference;
      if (!listed || member.attrs.MATLAB_class) return undefined;
      elementCount(member.shape ?? []);
      return [member.value as Reference | Reference[]].flat();
    };
    const first = names.length > 0 ? referencesIn(names[0]!) : undefined;
    const columns = new Map<string, Reference[] | undefined>();
    return {
      kind: 'structs',
      length: first?.length ?? 1,
      field: (index, name) => {
        if (!names.includes(name)) return undefined;
        if (!first) return this.valueOf(members.get(name) ?? null);
        if (!columns.has(name)) columns.set(name, referencesIn(name));
        const reference = columns.get(name)?.[index];
        return reference && this.valueOf(this.follow(reference));
      },
    };
  }

  /** h5wasm's own `dereference` searches the whole file each time, which is quadratic over a clip. */
  private follow(reference: Reference): Entity | null {
    this.pathByAddress ??= new Map(
      new Group(this.file.file_id, REFERENCED).keys().map((name) => {
        const path = `${REFERENCED}/${name}`;
        return [new Group(this.file.file_id, path).create_reference().ref_data.join(), path];
      }),
    );
    const path = this.pathByAddress.get(reference.ref_data.join());
    if (path === undefined) throw damaged();
    return this.file.get(path);
  }
}
