import { Anchor, Table, Text, Title, type TableData, type TextProps } from '@mantine/core';
import type { ComponentProps, ReactElement, ReactNode } from 'react';

export function Heading({ children }: { children: ReactNode }): ReactElement {
  return (
    <Title order={2} className="heading">
      {children}
    </Title>
  );
}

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
export function Note(props: TextProps & { title?: string; children: ReactNode }): ReactElement {
  return <Text size="xs" c="dimmed" {...props} />;
}

/** Still smaller, for the dense panels of scores. */
export function Small(props: TextProps & { children: ReactNode }): ReactElement {
  return <Text fz={11} c="dimmed" fw={400} {...props} />;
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
