import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Spool } from '../../src/formats/spool.ts';

test('records of any size come back by key, in order, from memory or from disk', async () => {
  const record = fc.tuple(fc.constantFrom('a', 'b'), fc.constantFrom(0, 3, 50_000, 140_000));
  const property = fc.property(fc.array(record, { maxLength: 8 }), (records) => {
    using spool = new Spool<Float64Array>();
    const summary = (points) => [points.length, points[0], points.at(-1)];
    const added = records.map(([key, length], i) => {
      const points = new Float64Array(length + 1).fill(i + 0.1).subarray(1);
      spool.file(key, points);
      return { key, points };
    });
    expect([...spool].map(summary)).toEqual(added.map(({ points }) => summary(points)));
    const underA = added.filter(({ key }) => key === 'a');
    expect(spool.under('a').map(summary)).toEqual(underA.map(({ points }) => summary(points)));
  });
  await fc.assert(property, { numRuns: 30 });
});
