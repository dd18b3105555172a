import { expect, test } from 'vitest';
import { typedNumber } from '../../../src/renderer/forms/typed-number.ts';

test('a typed number is read as it stands, or refused with what is wanted', () => {
  const decimal = { allowDecimal: true, min: 0 };
  const values = ['0.7', '0,7', '.7', '7e-1', ' 0.70 '].map((text) => typedNumber(text, decimal).value);
  expect(values).toEqual([0.7, 0.7, 0.7, 0.7, 0.7]);
  for (const text of ['-1', '1e999', '0x10', '1.2.3', '70%'])
    expect(typedNumber(text, decimal)).toEqual({ problem: 'Give a number of 0 or more.' });
  for (const text of ['0.5', '1,000', '1e1', '0', '17'])
    expect(typedNumber(text, { min: 1, max: 16 })).toEqual({ problem: 'Give a whole number from 1 to 16.' });
  expect(typedNumber('-3', {})).toEqual({ value: -3 });
  expect(typedNumber('', decimal)).toEqual({});
});
