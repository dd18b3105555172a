import type { ReactElement } from 'react';
import { PathField } from '../forms/path-field.tsx';

export function BoxesField({
  value = '',
  onChange,
}: {
  value: string | undefined;
  onChange: (path: string | undefined) => void;
}): ReactElement {
  return (
    <PathField
      label="Face boxes"
      description="A CSV of file, x, y, width and height to start from, in place of the detector."
      kinds={['file']}
      extensions={['csv']}
      value={value}
      onChange={(path) => onChange(path || undefined)}
    />
  );
}
