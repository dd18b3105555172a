import { Dataset, File, Group, ready, type Entity, type Reference } from 'h5wasm/node';
import { InputError } from '../../core/errors.ts';
import { elementCount, emptyMatrix, type MatStructs, type MatValue } from './mat-value.ts';

const H5T = { integer: 0, float: 1, reference: 7 };
const REFERENCED = '/#refs#';

// By default HDF5 prints its errors and h5wasm goes on with whatever was in memory.
(await ready).activate_throwing_error_handler();

/** One variable of a version 7.3 MAT file, which is HDF5. It can be read only until `use` returns. */
export function withMat73Variable<T>(path: string, name: string, use: (value?: MatValue) => T): T {
  let file: File | undefined;
  try {
    file = new File(path, 'r');
    return use(file.keys().includes(name) ? new Mat73(file).valueOf(file.get(name)) : undefined);
  } catch (error) {
    throw error instanceof InputError ? error : new InputError('It is damaged or cut off.', { cause: error });
  } finally {
    file?.close();
  }
}

class Mat73 {
  private readonly file: File;
  private pathByAddress: Map<string, string> | undefined;

  constructor(file: File) {
    this.file = file;
  }

  valueOf(entity: Entity | null): MatValue {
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
    const values = Float64Array.from(entity.value as ArrayLike<number | bigint>, Number);
    // HDF5 lists the fastest-running dimension last, MATLAB first.
    return { kind: 'numbers', shape: shape.toReversed(), values };
  }

  /** A single struct holds its fields. In an array, each field is a list of references with no class. */
  private structsOf(group: Group): MatStructs {
    const members = new Map(group.keys().map((name) => [name, group.get(name)]));
    const columns = new Map<string, Reference[]>();
    for (const [name, member] of members) {
      if (member instanceof Dataset && member.metadata.type === H5T.reference && !member.attrs.MATLAB_class) {
        elementCount(member.shape ?? []);
        columns.set(name, [member.value as Reference | Reference[]].flat());
      }
    }
    return {
      kind: 'structs',
      length: columns.values().next().value?.length ?? 1,
      field: (index, name) => {
        const reference = columns.get(name)?.[index];
        if (reference) return this.valueOf(this.follow(reference));
        return columns.size === 0 && members.has(name) ? this.valueOf(members.get(name)!) : undefined;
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
    if (path === undefined) throw new Error('A reference leads nowhere.');
    return this.file.get(path);
  }
}
