import { mkdtempDisposableSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { File, ready, type Dataset, type Group } from 'h5wasm/node';

/** A matrix by rows, or a struct array. */
export type MatInput = number[][] | { structs: Record<string, MatInput>[] };

function byColumns(rows: number[][]) {
  return Float64Array.from((rows[0] ?? []).flatMap((_, column) => rows.map((row) => row[column]!)));
}

/** A level 5 file. Like MATLAB, it stores small whole numbers as bytes and packs short elements. */
export function mat5(variables: Record<string, MatInput>, { compress = false, bigEndian = false } = {}) {
  const words = (...values: number[]) => {
    const bytes = Buffer.from(Uint32Array.from(values).buffer);
    return bigEndian ? bytes.swap32() : bytes;
  };
  const element = (type: number, ...parts: Buffer[]) => {
    const data = Buffer.concat(parts);
    if (data.length > 0 && data.length <= 4)
      return Buffer.concat([words((data.length << 16) | type), data], 8);
    return Buffer.concat([words(type, data.length), data], 8 + 8 * Math.ceil(data.length / 8));
  };
  const matrix = (value: MatInput, name = ''): Buffer => {
    const heading = (arrayClass: number, rows: number, columns: number) => [
      element(6, words(arrayClass, 0)),
      element(5, words(rows, columns)),
      element(1, Buffer.from(name)),
    ];
    if ('structs' in value) {
      const names = Object.keys(value.structs[0]!);
      return element(
        14,
        ...heading(2, 1, value.structs.length),
        element(5, words(32)),
        element(1, Buffer.from(names.map((field) => field.padEnd(32, '\0')).join(''))),
        Buffer.concat(value.structs.flatMap((struct) => names.map((field) => matrix(struct[field]!)))),
      );
    }
    if (value.length === 0 && !name) return element(14);
    const numbers = byColumns(value);
    const doubles = Buffer.from(numbers.buffer);
    const data = numbers.every((number) => Object.is(number, number & 255))
      ? element(2, Buffer.from(Uint8Array.from(numbers)))
      : element(9, bigEndian ? doubles.swap64() : doubles);
    return element(14, ...heading(6, value.length, value[0]?.length ?? 0), data);
  };
  const stored = Object.entries(variables).map(([name, value]) => {
    if (!compress) return matrix(value, name);
    const packed = deflateSync(matrix(value, name));
    return Buffer.concat([words(15, packed.length), packed]);
  });
  const header = 'MATLAB 5.0 MAT-file'.padEnd(124) + (bigEndian ? '\x01\x00MI' : '\x00\x01IM');
  return Buffer.concat([Buffer.from(header, 'latin1'), ...stored]);
}

/** A version 7.3 file. */
export async function mat73(variables: Record<string, MatInput>) {
  await ready;
  using folder = mkdtempDisposableSync(join(tmpdir(), 'lineament-test-'));
  const path = join(folder.path, 'body.h5');
  const file = new File(path, 'w');
  const referenced = file.create_group('#refs#');
  let count = 0;
  const put = (parent: Group, name: string, value: MatInput): Group | Dataset => {
    if ('structs' in value) {
      const group = parent.create_group(name);
      for (const field of Object.keys(value.structs[0]!)) {
        if (value.structs.length === 1) put(group, field, value.structs[0]![field]!);
        else {
          const data = value.structs.map((struct) =>
            put(referenced, `r${count++}`, struct[field]!).create_reference(),
          );
          group.create_dataset({ name: field, data, shape: [data.length, 1] });
        }
      }
      return group;
    }
    const dataset =
      value.length === 0
        ? parent.create_dataset({ name, data: new BigUint64Array(2) })
        : parent.create_dataset({ name, data: byColumns(value), shape: [value[0]!.length, value.length] });
    if (value.length === 0) dataset.create_attribute('MATLAB_empty', 1);
    dataset.create_attribute('MATLAB_class', 'double');
    return dataset;
  };
  for (const [name, value] of Object.entries(variables)) put(file, name, value);
  file.close();
  const header = Buffer.from(`${'MATLAB 7.3 MAT-file'.padEnd(124)}\x00\x02IM`.padEnd(512, '\0'), 'latin1');
  return Buffer.concat([header, readFileSync(path)]);
}
