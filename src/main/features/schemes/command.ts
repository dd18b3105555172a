import type { Command } from 'commander';
import { namedSchemes } from '../../../core/shapes/schemes.ts';
import { libraryCommand } from '../../cli/library-command.ts';
import { table } from '../../cli/output.ts';
import { convertLabels } from './scheme-labels.ts';
import { listSchemes } from './schemes.ts';

export function registerSchemeCommands(program: Command): void {
  const schemes = program
    .command('schemes')
    .description('List the landmark schemes, and convert labels to one.');

  libraryCommand(schemes, 'list')
    .description("List the lab's schemes with their versions, and the built-in ones.")
    .run(({ library }) => {
      const own = listSchemes(library);
      const rows = [...own, ...namedSchemes.map((scheme) => ({ scheme, current: true }))].map(
        ({ scheme: { id, title, pointCount }, current }) => ({ id, title, pointCount, current }),
      );
      const lines = rows.map(({ id, title, pointCount, current }) => ({
        id,
        name: title,
        points: pointCount,
        offered: current ? 'yes' : 'no',
      }));
      return [rows, table(lines, 'No schemes.')];
    });

  libraryCommand(schemes, 'convert <scheme> [datasets...]')
    .description('Convert labels to a scheme. Their history keeps the earlier versions.')
    .filters()
    .run(async ({ library, target }, scheme: string, names: string[]) => {
      const report = await convertLabels(library, scheme, target(names));
      return [report, report.summary];
    });
}
