import { Anchor, Table, Text, type TableData, type TextProps } from '@mantine/core';
import type { ComponentProps, ReactElement, ReactNode } from 'react';
import { Heading } from './facts.tsx';

/** A part of a panel. Screen readers know it by its title. */
export function Section({
  title,
  children,
  ...section
}: ComponentProps<'section'> & { title: string }): ReactElement {
  return (
    <section className="section" aria-label={title} {...section}>
      <Heading>{title}</Heading>
      {children}
    </section>
  );
}

/** Small grey text that explains what is beside it. */
export function Note(props: TextProps & { children: ReactNode }): ReactElement {
  return <Text size="xs" c="dimmed" {...props} />;
}

export function LinkButton(props: { onClick: () => void; children: ReactNode }): ReactElement {
  return <Anchor component="button" inherit ta="left" {...props} />;
}

export function ScrollingTable({ layout, ...data }: TableData & { layout?: 'fixed' }): ReactElement {
  return (
    <Table.ScrollContainer type="native" minWidth={0} maxHeight={240} maw={720} className="outlined">
      <Table stickyHeader layout={layout} className="wraps" data={data} />
    </Table.ScrollContainer>
  );
}
