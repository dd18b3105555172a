import type { Command } from 'commander';
import { page, type FrameSort, type Page } from '../../../contracts/library.ts';
import { poseFieldKey, poseFieldsOf, poseValue } from '../../../contracts/measures.ts';
import { InputError } from '../../../core/errors.ts';
import { withEntry } from '../../../core/records/frame.ts';
import type { Facets } from '../../store/facets.ts';
import type { FrameSummary } from '../../store/frames.ts';
import { integer } from '../../cli/arguments.ts';
import { dateTime, plural, table } from '../../cli/output.ts';
import { filteredCommand, libraryCommand, onLibrary, paged } from '../../cli/library-command.ts';

export function frameTitle({ dataset, name, videoFrame, entry }: FrameSummary): string {
  return `${dataset}/${withEntry(name, entry)}${videoFrame === null ? '' : ` #${videoFrame + 1}`}`;
}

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
  const { metadata, poses } = facets();
  if (metadata.includes(by)) return { by: 'metadata', key: by, descending };
  const estimated = poseFieldsOf(poses);
  const field = estimated.find((one) => poseFieldKey(one) === by);
  if (field) return { by: 'pose', ...field, descending };
  const known = ['name', 'status', ...metadata, ...estimated.map(poseFieldKey)].join(', ');
  throw new InputError(`Cannot sort by "${by}". Use ${known}, or with --run, error or confidence.`);
}

export function registerFrameCommands(program: Command): void {
  paged(filteredCommand(program, 'frames [datasets...]', 'list frames'))
    .option(
      '--sort <key>',
      'name, status, a metadata key, pose.yaw and the like, or with --run, error or confidence',
    )
    .option('--descending', 'the largest first')
    .option('--run <id>', "show this run's error and confidence", integer)
    .option('--include-seen', "give an error for the frames that the run's model has seen too")
    .action(
      onLibrary<ListOptions, [string[]]>(async ({ library, services, options, filter }, names) => {
        const chosen = { ...filter(names), includeSeen: options.includeSeen };
        await services.recoverMissing(library);
        const sort = sortOf(options, () => services.facetsOf(library, chosen));
        const listed = services.framePage(library, chosen, {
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
            ...(sort?.by === 'pose' && { [poseFieldKey(sort)]: poseValue(frame.poses, sort) }),
            ...(options.run && {
              NME: run?.faces.length === 0 ? 'no face' : run?.error?.toFixed(4),
              confidence: run?.confidence?.toFixed(2),
            }),
          };
        });
        return [
          listed,
          [...table(rows, 'No frames to list.'), `${rows.length} of ${plural(listed.total, 'frame')}.`],
        ];
      }),
    );

  const labels = program.command('labels').description("see a label's history, revert it, approve labels");

  libraryCommand(labels, 'history', "list the versions of a frame's label, newest first")
    .option('--limit <n>', 'how many to list, at most 1000', integer, 1000)
    .option('--offset <n>', 'how many to pass over first', integer, 0)
    .argument('<frame>', "the frame's id", integer)
    .action(
      onLibrary<Page, [number]>(({ library, services, options }, frameId) => {
        const frame = services.frameDetail(library, frameId);
        const { total, versions } = services.labelHistory(library, frameId, page.parse(options));
        const rows = versions.map(({ id, kind, action, author, createdAt, note }) => ({
          version: `${id}${id === frame.labelId ? ' (current)' : ''}`,
          kind,
          action,
          by: author,
          when: dateTime(createdAt),
          from: note,
        }));
        const rest =
          rows.length < total
            ? [`${rows.length} of ${plural(total, 'version')}. --offset lists others.`]
            : [];
        return [
          { ...frame, history: versions, versionCount: total },
          [
            frameTitle(frame),
            ...table(rows, total ? 'No versions to list.' : 'It has never had a label.'),
            ...rest,
          ],
        ];
      }),
    );

  libraryCommand(labels, 'revert', 'make an earlier version current again')
    .argument('<version>', "the version's id", integer)
    .action(
      onLibrary(({ library, services }, labelId: number) => {
        const version = services.revertLabel(library, labelId);
        return [version, [`Version ${labelId} is current again, as version ${version.id}.`]];
      }),
    );

  filteredCommand(labels, 'approve [datasets...]', 'approve labels as they are').action(
    onLibrary(async ({ library, services, target }, names: string[]) => {
      const approved = await services.approveLabels(library, target(names));
      return [{ approved }, [`Approved ${plural(approved, 'label')}.`]];
    }),
  );
}
