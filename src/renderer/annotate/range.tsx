import type { ComponentProps, ReactElement } from 'react';

/** A slider that gives the keys back to the screen when the pointer lets go of it. */
export function Range({
  onSlide,
  ...input
}: ComponentProps<'input'> & { onSlide: (value: number) => void }): ReactElement {
  return (
    <input
      type="range"
      className="range"
      onChange={(event) => onSlide(event.currentTarget.valueAsNumber)}
      onPointerUp={(event) => event.currentTarget.blur()}
      {...input}
    />
  );
}
