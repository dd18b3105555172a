/** Mantine's fields, reporting their value in place of an event or a null. */
import {
  Checkbox,
  Group,
  Select,
  TextInput,
  type CheckboxProps,
  type GroupProps,
  type Primitive,
  type SelectProps,
  type TextInputProps,
} from '@mantine/core';
import type { ReactElement } from 'react';

type Reporting<Props, Value> = Omit<Props, 'onChange'> & { onChange: (value: Value) => void };

export function TextField({ onChange, ...input }: Reporting<TextInputProps, string>): ReactElement {
  return <TextInput {...input} onChange={(event) => onChange(event.currentTarget.value)} />;
}

export function CheckField({ onChange, ...box }: Reporting<CheckboxProps, boolean>): ReactElement {
  return <Checkbox {...box} onChange={(event) => onChange(event.currentTarget.checked)} />;
}

/** A choice that cannot be taken back, but only changed. */
export function SelectField<Value extends Primitive>({
  value,
  onChange,
  ...select
}: Reporting<SelectProps<Value>, Value>): ReactElement {
  return (
    <Select {...select} allowDeselect={false} value={value ?? null} onChange={(next) => onChange(next!)} />
  );
}

export function OptionalSelect<Value extends Primitive>({
  value,
  onChange,
  ...select
}: Reporting<SelectProps<Value>, Value | undefined>): ReactElement {
  return <Select {...select} value={value ?? null} onChange={(next) => onChange(next ?? undefined)} />;
}

/** Fields of equal width, side by side. */
export function FieldRow(props: GroupProps): ReactElement {
  return <Group grow align="flex-start" gap="xs" {...props} />;
}
