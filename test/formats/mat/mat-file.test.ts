import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readMatVariable } from '../../../src/formats/mat/mat-file.ts';
import type { MatValue } from '../../../src/formats/mat/mat-value.ts';
import { damagedCopies, readsOrRefuses } from '../../support/damage.ts';
import { pointRows } from '../../support/databases/common.ts';
import { mat5, mat73, type MatInput } from '../../support/databases/mat-writer.ts';
import { scratch } from '../../support/scratch.ts';

/** In the form that the writers take. */
function plain(value: MatValue): unknown {
  if (value.kind === 'other') return 'other';
  if (value.kind === 'structs') {
    const fieldsOf = (item: object) => Object.entries(item).map(([name, field]) => [name, plain(field)]);
    return { structs: value.items.map((item) => Object.fromEntries(fieldsOf(item))) };
  }
  const [rows, columns] = value.shape;
  return Array.from({ length: value.values.length && rows }, (_, r) =>
    Array.from({ length: columns }, (_, c) => value.values[c * rows + r]),
  );
}

function reader() {
  const path = join(scratch(), 'a.mat');
  return async (bytes: Uint8Array, name = 'x', fields = ['a', 'b']) => {
    writeFileSync(path, bytes);
    return plain(await readMatVariable(path, name, fields));
  };
}

const fixture = (name: string) => readFileSync(`test/fixtures/mat/${name}`);

const matrices = fc.integer({ min: 1, max: 3 }).chain((columns) => {
  const row = fc.array(fc.oneof(fc.nat(255), fc.double()), { minLength: columns, maxLength: columns });
  return fc.array(row, { maxLength: 3 });
});
const structsOf = (fields: fc.Arbitrary<MatInput>) =>
  fc.array(fc.tuple(fields, matrices), { minLength: 1, maxLength: 3 }).map((rows) => ({
    structs: rows.map(([a, b]) => ({ a, b })),
  }));
const values = fc.oneof(matrices, structsOf(fc.oneof(matrices, structsOf(matrices))));

test.each(['plain.mat', 'compressed.mat', 'bp4d.mat'])(
  'reads %s, written by another program',
  async (name) => {
    const read = reader();
    expect(await read(fixture(name), 'pts')).toEqual(pointRows(68));
    expect(await read(fixture(name), 'note')).toBe('other');
    await expect(read(fixture(name), 'absent')).rejects.toThrow('It has no variable named absent.');
  },
);

test('reads integer arrays', async () => {
  expect(await reader()(fixture('plain.mat'), 'counts')).toEqual([[-1, 2, 3]]);
});

test('round-trips version 5, plain or compressed, in either byte order', async () => {
  const read = reader();
  await fc.assert(
    fc.asyncProperty(values, fc.boolean(), fc.boolean(), async (x, compress, bigEndian) => {
      expect(await read(mat5({ before: [[1]], x }, { compress, bigEndian }))).toEqual(x);
    }),
  );
});

test('round-trips version 7.3', async () => {
  const read = reader();
  await fc.assert(
    fc.asyncProperty(values, async (x) => {
      expect(await read(await mat73({ x }))).toEqual(x);
    }),
    { numRuns: 20 },
  );
});

test.each([
  {
    name: 'version 5',
    bytes: mat5({ fit: { structs: [{ pred: [[1.5, 2]], pose: { structs: [{ rot: [[1]] }] } }] } }),
    runs: 600,
  },
  { name: 'compressed', bytes: fixture('bp4d-plus.mat'), runs: 100 },
  { name: 'version 7.3', bytes: fixture('bp4d.mat'), runs: 25 },
])('reads or refuses damaged files: $name', async ({ bytes, runs }) => {
  const read = reader();
  const fields = ['pred', 'pose', 'rot', 'pts_2d'];
  const whole = await read(bytes, 'fit', fields);
  const property = fc.asyncProperty(damagedCopies(bytes), (copy) =>
    readsOrRefuses(() => read(copy, 'fit', fields)),
  );
  await fc.assert(property, { numRuns: runs });
  expect(await read(bytes, 'fit', fields)).toEqual(whole);
});

test('a damaged version 7.3 file does not spoil the next one', async () => {
  const read = reader();
  const sound = fixture('bp4d.mat');
  const damaged = Buffer.from(sound.toString('latin1').replaceAll('SNOD', 'XXXX'), 'latin1');
  await expect(read(damaged, 'pts')).rejects.toThrow('It is damaged or cut off.');
  expect(await read(sound, 'pts')).toEqual(pointRows(68));
});

test('refuses structs that nest too deep', async () => {
  const x = Array.from({ length: 12 }).reduce<MatInput>((a) => ({ structs: [{ a }] }), [[1]]);
  await expect(reader()(mat5({ x }))).rejects.toThrow('8 levels');
});

test('refuses huge declared sizes and zlib bombs', async () => {
  const read = reader();
  const honest = mat5({ x: [[1.5]] });
  const declaring = (at: number, size: number) => {
    const copy = Buffer.from(honest);
    copy.writeUInt32LE(size, at);
    return copy;
  };
  await expect(read(declaring(160, 2e9))).rejects.toThrow('declares an array of 2000000000 elements');

  const bomb = (file: Buffer) => {
    const packed = deflateSync(Buffer.concat([file.subarray(128), Buffer.alloc(4e6)]));
    return Buffer.concat([
      file.subarray(0, 128),
      Buffer.from(Uint32Array.of(15, packed.length).buffer),
      packed,
    ]);
  };
  await expect(read(bomb(declaring(132, 4e9)))).rejects.toThrow('unpacks to over 128 MB');
  await expect(read(bomb(honest))).rejects.toThrow('damaged');
  await expect(read(Buffer.from('text'))).rejects.toThrow('not a MAT file');
});
