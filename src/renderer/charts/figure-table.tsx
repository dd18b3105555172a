import { Mark, Table, type BoxProps, type TableProps, type TableTrProps } from '@mantine/core';
import { isValidElement, type ReactElement, type ReactNode } from 'react';
import { cellTexts, type ReportTable } from '../../core/report/report.ts';

type CellProps = Pick<BoxProps, 'w' | 'h' | 'pb' | 'py' | 'ta' | 'c' | 'fz' | 'fw' | 'lh' | 'className'> & {
  children?: ReactNode;
  title?: string;
};

interface Props extends TableProps {
  caption?: string;
  /** The heading of the rows' own headings. */
  corner?: Cell;
  columns: Cell[];
  /** Each begins with its heading. */
  rows: Cell[][];
  /** Applies to every row's heading. */
  rowHeading?: CellProps;
  rowProps?: (row: number) => TableTrProps;
}

/** A cell's contents, or its props with the contents as `children`. */
export type Cell = string | ReactElement | CellProps;

function propsOf(cell: Cell): CellProps {
  return typeof cell === 'string' || isValidElement(cell) ? { children: cell } : (cell as CellProps);
}

/** Figures with a heading for each row and column. Mantine's `data` prop cannot give rows their headings. */
export function FigureTable({
  caption,
  corner,
  columns,
  rows,
  rowHeading,
  rowProps,
  ...table
}: Props): ReactElement {
  return (
    <Table captionSide="top" verticalSpacing={2} {...table}>
      {caption && (
        <Table.Caption ta="left" fz="xs" fw={600} c="inherit" className="wraps">
          {caption}
        </Table.Caption>
      )}
      <Table.Thead>
        <Table.Tr>
          {corner === undefined ? <Table.Td /> : <Table.Th scope="col" {...propsOf(corner)} />}
          {columns.map((cell, i) => (
            <Table.Th key={i} scope="col" ta="right" {...propsOf(cell)} />
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {rows.map(([heading, ...cells], row) => (
          <Table.Tr key={row} {...rowProps?.(row)}>
            <Table.Th scope="row" {...rowHeading} {...propsOf(heading!)} />
            {cells.map((cell, i) => (
              <Table.Td key={i} ta="right" className="figures" {...propsOf(cell)} />
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

/** A table of a report, with the best of each column marked. */
export function ResultTable({ table }: { table: ReportTable }): ReactElement {
  const rows = table.rows.map(({ label, values, marked }) => [
    label,
    ...cellTexts(table, values).map((text, column) =>
      marked.includes(column) ? (
        <Mark key={column} fw={700} td="underline" bg="none" c="inherit" title="The best of its column">
          {text}
        </Mark>
      ) : (
        text
      ),
    ),
  ]);
  return (
    <FigureTable
      caption={table.caption}
      corner={{ children: table.corner, ta: 'right' }}
      columns={table.columns}
      rows={rows}
      rowHeading={{ ta: 'right', className: 'figures' }}
      verticalSpacing={3}
      horizontalSpacing={4}
    />
  );
}
