import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseObj } from '../../../src/formats/meshes/obj.ts';
import { parseVrml } from '../../../src/formats/meshes/vrml.ts';
import { readVrmlExtent } from '../../../src/formats/meshes/vrml-extent.ts';
import { damagedCopies, readsOrRefuses } from '../../support/damage.ts';
import { scanVertices, scanVrml } from '../../support/databases/bu3dfe.ts';
import { scratch } from '../../support/scratch.ts';

const obj = `# a square\r\nmtllib a.mtl\r\nv 0 0 0\r\nv 1 0 0 1\r\nv 9 9 9\r\nv\t1 1 0\r\nv 0 1 0 # last\r
vt 0 0\nvt 1 0.5 0\nvn 0 0 1\nf 1/1/1 2/2/1 \\\n -2/-1/1 -1/1/1\n`;

test('VRML keeps vertex indices and the separate texture indices of 3, 4 and 5 corners', () => {
  const { vertices, triangles, texture } = parseVrml(scanVrml);
  expect([...vertices]).toEqual(scanVertices.flat());
  expect([...triangles]).toEqual([2, 0, 1, 3, 4, 5, 3, 5, 6, 7, 8, 9, 7, 9, 10, 7, 10, 11]);
  expect([...texture!.triangles]).toEqual([0, 1, 2, 3, 2, 1, 3, 1, 0, 0, 1, 2, 0, 2, 3, 0, 3, 4]);
  expect(texture!.coordinates.at(-1)).toBe(0.5);
});

test('OBJ keeps unused vertices and reads relative indices', () => {
  const { vertices, triangles, texture } = parseObj(obj);
  expect([...vertices.subarray(6, 12)]).toEqual([9, 9, 9, 1, 1, 0]);
  expect([...triangles]).toEqual([0, 1, 3, 0, 3, 4]);
  expect([...texture!.triangles]).toEqual([0, 1, 1, 0, 1, 0]);
  expect(parseObj('v 0 0 0\nf 1//1 1//1 1//1').texture).toBeUndefined();
});

test('the extent is that of the parsed vertices, however they are spelt and wherever chunks end', async () => {
  const path = join(scratch({}), 'a.wrl');
  const spelt = fc
    .tuple(fc.double({ min: -999, max: 999, noNaN: true }), fc.nat(17), fc.boolean())
    .map(([value, digits, exponent]) => (exponent ? value.toExponential(digits) : value.toFixed(digits)));
  const vertices = fc.array(fc.tuple(spelt, spelt, spelt), { minLength: 1 });
  const gap = fc.constantFrom(',', ',\r\n', '\t', '# 1e9 ]\n');
  const property = fc.property(vertices, gap, fc.nat(200), (rows, between, early) => {
    const list = ' '.repeat(128 * 1024 - early) + rows.map((row) => row.join(' ')).join(between);
    writeFileSync(path, `#VRML V2.0\n# Coordinate { point [ 1e9\ncoord Coordinate { point [${list}] }`);
    const [xs, ys] = [0, 1].map((axis) => rows.map((row) => Number(row[axis]) + 0));
    const { x, y, width, height } = readVrmlExtent(path);
    expect([x + 0, y + 0]).toEqual([Math.min(...xs), Math.min(...ys)]);
    expect([width + 0, height + 0]).toEqual([xs, ys].map((side) => Math.max(...side) - Math.min(...side)));
  });
  await fc.assert(property, { numRuns: 200 });
});

test('damaged VRML gives a finite extent or a refusal', async () => {
  const path = join(scratch({}), 'a.wrl');
  const property = fc.asyncProperty(damagedCopies(Buffer.from(scanVrml)), (bytes) => {
    writeFileSync(path, bytes);
    return readsOrRefuses(() =>
      expect(Object.values(readVrmlExtent(path)).every(Number.isFinite)).toBe(true),
    );
  });
  await fc.assert(property, { numRuns: 400 });
});

test('faults are named', () => {
  expect(() => parseVrml(scanVrml.slice(0, 500))).toThrow('cut off');
  expect(() => parseVrml(scanVrml.replace('2 0 1 -1', '2 0 85 -1'))).toThrow('not among its 85');
  expect(() => parseVrml(scanVrml + scanVrml)).toThrow('exactly one');
  expect(() => parseObj('v 0 0 0\nf 0 1 1')).toThrow('not among its 1');
  expect(() => parseObj('v 0,5 0 0')).toThrow('"0,5" stands where a number should');
});

test.each([
  { name: 'VRML', text: scanVrml, parse: parseVrml },
  { name: 'OBJ', text: obj, parse: parseObj },
])('damaged $name gives a sound mesh or a refusal', async ({ text, parse }) => {
  const property = fc.asyncProperty(damagedCopies(Buffer.from(text)), (bytes) =>
    readsOrRefuses(() => {
      const { vertices, triangles } = parse(bytes.toString());
      expect(vertices.every(Number.isFinite) && triangles.every((index) => 3 * index < vertices.length)).toBe(
        true,
      );
    }),
  );
  await fc.assert(property, { numRuns: 400 });
});
