import { expect, test } from 'vitest';
import { z } from 'zod';
import { name } from '../../src/contracts/library.ts';
import { messageOf } from '../../src/core/errors.ts';

const request = z
  .strictObject({
    name,
    options: z.object({ stepConstant: z.number().positive().lt(1), stages: z.int().max(1000) }).partial(),
    method: z.enum(['auto', 'opium', 'svd']),
    shares: z.record(z.string().max(2), z.number()),
    frameIds: z.array(z.int()).min(1),
    start: z.union([z.string(), z.number()]),
  })
  .partial();

test.each([
  [{ options: { stepConstant: 0 } }, 'Step constant must be more than 0.'],
  [
    { options: { stepConstant: 1, stages: 1001 } },
    'Step constant must be less than 1. Stages must be at most 1,000.',
  ],
  [{ options: { stages: 1.5 } }, 'Stages must be a whole number.'],
  [{ options: { stepConstant: '' } }, 'Step constant must be a number.'],
  [{ name: ' ' }, 'A name cannot be empty.'],
  [{ name: 'x'.repeat(201) }, 'Name must have at most 200 characters.'],
  [{ method: 'best' }, 'Method must be auto, opium or svd.'],
  [{ shares: { long: 1 } }, 'Long must have at most 2 characters.'],
  [{ frameIds: [] }, 'Frame ids cannot be empty.'],
  [{ frameIds: ['a', 'b'] }, 'Frame ids must be a number.'],
  [{ start: true }, 'Start is not valid.'],
  [{ colour: 1 }, 'The value has no setting called colour.'],
])('a refusal of %j is put in plain words', (given, message) => {
  expect(messageOf(request.safeParse(given).error)).toBe(message);
});
