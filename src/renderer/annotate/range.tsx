import type { ComponentProps, ReactElement } from 'react';

/** A slider that gives up the focus after a drag, so that the screen's shortcuts keep working. */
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
