import { Text, UnstyledButton } from '@mantine/core';
import type { ComponentProps, ReactElement, ReactNode } from 'react';
import { Heading, Note } from './layout.tsx';

interface Props extends ComponentProps<'nav'> {
  title: string;
  /** The buttons beside the title. */
  tools?: ReactNode;
}

/** The list at the left of a screen. */
export function SideList({ title, tools, children, ...nav }: Props): ReactElement {
  return (
    <nav className="side" aria-label={title} {...nav}>
      <div className="bar">
        <Heading>{title}</Heading>
        {tools}
      </div>
      {children}
    </nav>
  );
}

interface RowProps extends Pick<ComponentProps<'button'>, 'tabIndex' | 'onClick'> {
  name: string;
  active?: boolean;
  /** Keeps the row in view. */
  revealed?: boolean;
  bold?: boolean;
  before?: ReactNode;
  after?: ReactNode;
}

/** A row that is chosen by a click. */
export function ListRow({ name, active, revealed, bold, before, after, ...button }: RowProps): ReactElement {
  return (
    <div ref={revealed ? reveal : undefined} className="item" data-active={active}>
      <UnstyledButton className="item-main" pr={6} aria-pressed={active} {...button}>
        {before}
        <Text inherit truncate flex={1} fw={bold ? 500 : undefined} title={name}>
          {name}
        </Text>
        {after}
      </UnstyledButton>
    </div>
  );
}

/** Rows under a heading. An empty group is left out. */
export function RowGroup({
  title,
  children,
}: {
  title: string;
  children: ReactElement[];
}): ReactElement | undefined {
  if (children.length === 0) return undefined;
  return (
    <>
      <Note px={10} pt={10} pb={2}>
        {title}
      </Note>
      {children}
    </>
  );
}

/** As the `ref` of a list's chosen row, keeps that row in view. */
export function reveal(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: 'nearest' });
}
