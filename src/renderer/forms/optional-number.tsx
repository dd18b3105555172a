import { useState, type ReactElement } from 'react';
import { NumberInput, type NumberInputProps } from '@mantine/core';

interface Props extends Omit<NumberInputProps, 'defaultValue' | 'value' | 'onChange'> {
  defaultValue?: number | undefined;
  /** Undefined for an empty field, which leaves the default in force. */
  onChange: (value: number | undefined) => void;
}

/** Keeps the text as typed: "0.0" is on its way to "0.01". */
export function OptionalNumber({ defaultValue, onChange, ...input }: Props): ReactElement {
  const [text, setText] = useState<string | number>(defaultValue ?? '');
  return (
    <NumberInput
      hideControls
      allowDecimal={false}
      allowedDecimalSeparators={['.', ',']}
      {...input}
      value={text}
      onChange={(typed) => {
        setText(typed);
        onChange(typed === '' || Number.isNaN(Number(typed)) ? undefined : Number(typed));
      }}
    />
  );
}
