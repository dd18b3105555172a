import type { Command } from 'commander';
import { page, type FrameSort, type Page } from '../../../contracts/library.ts';
import { InputError } from '../../../core/errors.ts';
import { fieldKey, fieldsOf, leadingValueOf } from '../../../core/measures/registry.ts';
import { plural } from '../../../core/wording.ts';
import { integer } from '../../cli/arguments.ts';
import { libraryCommand } from '../../cli/library-command.ts';
import { frameTitle, table } from '../../cli/output.ts';
import { facetsOf, type Facets } from '../../store/facets.ts';
import type { FrameSummary } from '../../store/frames.ts';
import { recoverMissing } from '../sources/sources.ts';
import { framePage } from './frame-pages.ts';

function flagsOf({ excluded, changed, missing, fault }: FrameSummary): string {
  const flags = Object.entries({ excluded, changed, missing, broken: fault });
  return flags.flatMap(([flag, set]) => (set ? [flag] : [])).join(', ');
}

interface ListOptions extends Page {
  sort?: string;
  descending?: boolean;
  run?: number;
  includeSeen?: boolean;
}

function sortOf(
  { sort: by, descending, run: runId }: ListOptions,
  facets: () => Facets,
): FrameSort | undefined {
  if (by === undefined) return descending ? { by: 'name', descending } : undefined;
  if (by === 'name' || by === 'status') return { by, descending };
  if (runId && (by === 'error' || by === 'confidence')) return { by, runId, descending };
  const { metadata, measures } = facets();
  if (metadata.includes(by)) return { by: 'metadata', key: by, descending };
  const estimated = measures.flatMap(fieldsOf);
  const field = estimated.find((one) => fieldKey(one) === by);
  if (field) return { by: 'measure', ...field, descending };
  const known = ['name', 'status', ...metadata, ...estimated.map(fieldKey)].join(', ');
  throw new InputError(`Cannot sort by "${by}". Use ${known}, or with --run, error or confidence.`);
}

export function registerFramesCommand(program: Command): void {
  libraryCommand(program, 'frames [datasets...]')
    .description('List frames.')
    .filters()
    .paged()
    .option(
      '--sort <key>',
      'Sort by name, status, a metadata key or a measure such as pose.yaw. With --run, you can also sort by error or confidence.',
    )
    .option('--descending', 'List the largest first.')
    .option('--run <id>', "Show this run's confidence and its normalised mean error (NME).", integer)
    .option('--include-seen', "Also give an error for the frames that the run's model has learnt from.")
    .run<ListOptions, [string[]]>(async ({ library, options, filter }, names) => {
      const chosen = { ...filter(names), includeSeen: options.includeSeen };
      await recoverMissing(library);
      const sort = sortOf(options, () => facetsOf(library, chosen));
      const listed = framePage(library, chosen, {
        ...page.parse(options),
        sort,
        runId: options.run,
      });
      const rows = listed.frames.map((frame) => {
        const { id, subject, status, split, tags, run } = frame;
        return {
          id,
          frame: frameTitle(frame),
          subject,
          status,
          split,
          tags: tags.join(', '),
          flags: flagsOf(frame),
          ...(sort?.by === 'metadata' && { [sort.key]: frame.metadata[sort.key] }),
          ...(sort?.by === 'measure' && { [fieldKey(sort)]: leadingValueOf(frame.measurements, sort) }),
          ...(options.run && {
            NME: run?.faces.length === 0 ? 'no face' : run?.error?.toFixed(4),
            confidence: run?.confidence?.toFixed(2),
          }),
        };
      });
      return [
        listed,
        table(rows, 'No frames to list.'),
        `${rows.length} of ${plural(listed.total, 'frame')}.`,
      ];
    });
}
