import {
  Alert,
  Anchor,
  DataList,
  EmptyState,
  Table,
  Text,
  Title,
  type TableData,
  type TextProps,
} from '@mantine/core';
import { IconAlertCircle, type Icon } from '@tabler/icons-react';
import type { ComponentProps, ReactElement, ReactNode } from 'react';
import { messageOf } from '../../core/errors.ts';
import type { Skipped } from '../../core/records/frame.ts';
import { count } from '../../core/wording.ts';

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

interface EmptyProps {
  icon: Icon;
  title: string;
  text: string;
  /** The buttons that lead on from here. */
  children?: ReactNode;
}

export function Empty({ icon: Glyph, title, text, children }: EmptyProps): ReactElement {
  return (
    <EmptyState
      m="auto"
      p="xl"
      maw={520}
      variant="light"
      icon={<Glyph stroke={1.5} />}
      title={title}
      description={text}
    >
      {children && <EmptyState.Actions>{children}</EmptyState.Actions>}
    </EmptyState>
  );
}

export type Fact = readonly [label: string, value: ReactNode];

/** Facts with no value are left out. */
export function Facts({
  facts,
  labelWidth = 150,
}: {
  facts: readonly Fact[];
  labelWidth?: number;
}): ReactElement {
  const known = facts.filter(([, value]) => Boolean(value) || value === 0);
  return (
    <DataList size="xs" gap={5} labelWidth={labelWidth}>
      {known.map(([label, value], index) => (
        <DataList.Item key={index}>
          <DataList.ItemLabel w={labelWidth} flex="none" className="wraps">
            {label}
          </DataList.ItemLabel>
          <DataList.ItemValue className="wraps">
            {typeof value === 'number' ? count(value) : value}
          </DataList.ItemValue>
        </DataList.Item>
      ))}
    </DataList>
  );
}

export function ErrorAlert({ error }: { error: unknown }): ReactElement | null {
  if (!error) return null;
  return (
    <Alert color="red" icon={<IconAlertCircle size={18} />} className="wraps">
      {messageOf(error)}
    </Alert>
  );
}

/** What was left out, and why. */
export function ReasonTable({
  heading,
  rows = [],
}: {
  heading: string;
  rows?: Skipped[];
}): ReactElement | null {
  if (rows.length === 0) return null;
  return (
    <ScrollingTable
      layout="fixed"
      head={[heading, 'Why']}
      body={rows.map(({ file, reason }) => [file, reason])}
    />
  );
}
