export interface NumberRule {
  min?: number;
  max?: number;
  allowDecimal?: boolean;
}

const WHOLE = /^[-+]?\d+$/;
const DECIMAL = /^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i;

function wanted({ min, max, allowDecimal }: NumberRule): string {
  const kind = allowDecimal ? 'a number' : 'a whole number';
  if (min === undefined) return max === undefined ? kind : `${kind} up to ${max}`;
  return max === undefined ? `${kind} of ${min} or more` : `${kind} from ${min} to ${max}`;
}

/** Empty text has neither a value nor a problem. */
export function typedNumber(text: string, rule: NumberRule): { value?: number; problem?: string } {
  const { min = -Number.MAX_VALUE, max = Number.MAX_VALUE, allowDecimal } = rule;
  const typed = text.trim();
  if (typed === '') return {};
  const value = (allowDecimal ? DECIMAL : WHOLE).test(typed) ? Number(typed.replace(',', '.')) : NaN;
  return value >= min && value <= max ? { value } : { problem: `Give ${wanted(rule)}.` };
}
