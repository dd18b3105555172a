import { useState, type ReactElement } from 'react';
import { TextInput, type TextInputProps } from '@mantine/core';
import { typedNumber, type NumberRule } from './typed-number.ts';

interface Props
  extends NumberRule, Omit<TextInputProps, 'defaultValue' | 'value' | 'onChange' | 'min' | 'max'> {
  defaultValue?: number | undefined;
  /** The value is undefined if the field is empty, or if it is invalid, which also stops the form being sent. */
  onChange: (value: number | undefined) => void;
}

/** Mantine's NumberInput drops keys that it does not expect, and so would read 2.5 as 25 and 1e3 as 13. */
export function OptionalNumber({
  defaultValue,
  onChange,
  min,
  max,
  allowDecimal,
  error,
  ...input
}: Props): ReactElement {
  const [text, setText] = useState(String(defaultValue ?? ''));
  const rule = { min, max, allowDecimal };
  const { problem } = typedNumber(text, rule);
  return (
    <TextInput
      {...input}
      ref={(field) => field?.setCustomValidity(problem ?? '')}
      inputMode="decimal"
      autoComplete="off"
      error={problem ?? error}
      value={text}
      onChange={({ currentTarget: { value } }) => {
        setText(value);
        onChange(typedNumber(value, rule).value);
      }}
      onInvalid={({ currentTarget }) => {
        currentTarget.closest('details')?.setAttribute('open', '');
        // The browser would leave it under the dialog's footer.
        currentTarget.scrollIntoView({ block: 'center' });
      }}
    />
  );
}
