import './schemes.css';
import { Badge, Button, Menu } from '@mantine/core';
import { useSessionStorage } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { FrameFilter } from '../../contracts/library.ts';
import { scaleOf } from '../../core/shapes/affine.ts';
import { isCustom, type SchemeContent } from '../../core/shapes/custom-scheme.ts';
import { fitSimilarity } from '../../core/shapes/procrustes.ts';
import type { Scheme } from '../../core/shapes/scheme.ts';
import { converterTo, schemeById } from '../../core/shapes/schemes.ts';
import type { Shape } from '../../core/shapes/shape.ts';
import { counted } from '../../core/wording.ts';
import type { LabelledShape } from '../../main/features/schemes/scheme-labels.ts';
import { api, refresh, runAction, trpc } from '../api/client.ts';
import { ErrorAlert, Note } from '../app/layout.tsx';
import { ListRow, RowGroup, SideList } from '../app/side-list.tsx';
import { useStudio } from '../app/studio.tsx';
import { MoreMenu } from '../forms/buttons.tsx';
import { openDialog } from '../forms/dialogs.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { draftOf, type Draft } from './draft.ts';
import { ConvertDialog, NewSchemeDialog } from './scheme-dialogs.tsx';
import { SchemeEditor } from './scheme-editor.tsx';
import type { Example } from './template-canvas.tsx';
import { meanOf, shapeOf, templateOf } from './templates.ts';
import { useSchemes } from './use-schemes.ts';

const HINT =
  'Double-click to add a point, drag to move it, and Shift-click to select several. R renames a point.';

/** Unsaved drafts, kept across screens. A saved scheme's key is its family, and a new one has a random key. */
interface SchemeDrafts {
  shown?: string;
  /** `basedOn` is the id of the version that a draft began as. */
  drafts: Record<string, { draft: Draft; isNew?: boolean; datasetId?: number; basedOn?: string } | undefined>;
}

function familyOf(scheme: Scheme): string {
  return isCustom(scheme) ? scheme.family : scheme.id;
}

/** Aligns a labelled face with the template by the points that they share, or else with its own mean shape. */
function exampleFor(
  shapes: readonly LabelledShape[],
  scheme?: Scheme,
  template?: Shape,
): Example | undefined {
  const sharing = shapes.flatMap(({ example: { frameId, points }, scheme: id }) => {
    const shared = scheme && converterTo(scheme)(shapeOf(points), id);
    const placement = shared && fitSimilarity(shared, template!);
    return placement && scaleOf(placement) > 0 ? [{ frameId, placement }] : [];
  });
  const [first] = shapes;
  if (sharing[0] || !first) return sharing[0];
  const { frameId, points } = first.example;
  return { frameId, placement: fitSimilarity(shapeOf(points), meanOf(first)) };
}

function SchemeWorkspace({ shapes }: { shapes: LabelledShape[] }): ReactElement {
  const { libraryDir, filter } = useStudio();
  const schemes = useSchemes();
  const [{ shown: wanted, drafts }, setStored] = useSessionStorage<SchemeDrafts>({
    key: `schemes:${libraryDir}`,
    defaultValue: { drafts: {} },
    getInitialValueInEffect: false,
  });
  const put = (key: string, work: SchemeDrafts['drafts'][string], shown = key): void =>
    setStored((stored) => ({ shown, drafts: { ...stored.drafts, [key]: work } }));

  const rows = [
    ...Object.entries(drafts).flatMap(([key, work]) =>
      work?.isNew ? [{ key, title: work.draft.title, scheme: undefined }] : [],
    ),
    ...schemes.map((scheme) => ({ key: familyOf(scheme), title: scheme.title, scheme })),
  ];
  const { key, scheme } = rows.find((row) => row.key === wanted) ?? rows[0]!;
  const own = scheme && isCustom(scheme) ? scheme : undefined;
  const work = drafts[key];
  const labelled = shapes.filter((one) =>
    work?.datasetId ? one.datasetId === work.datasetId : familyOf(schemeById(one.scheme)) === key,
  );
  const template =
    scheme &&
    templateOf(
      scheme,
      labelled.find((one) => one.scheme === scheme.id),
    );
  const draft = work?.draft ?? { ...draftOf(scheme!, template!), title: scheme!.title };

  const create = (original?: string): void =>
    openDialog(
      <NewSchemeDialog
        shapes={shapes}
        original={original}
        onCreate={(created, datasetId) =>
          put(crypto.randomUUID(), { draft: created, isNew: true, datasetId })
        }
      />,
    );
  const convert = (to: Scheme, frames: FrameFilter): void =>
    openDialog(<ConvertDialog scheme={to} filter={frames} />);
  const store = async (content: SchemeContent): Promise<void> => {
    const saved = await api.schemes.save.mutate({ content, family: own?.family });
    await refresh(true);
    // Another scheme may have been opened while this one was being saved.
    setStored((stored) => ({
      shown: stored.shown === key ? saved.family : stored.shown,
      drafts: { ...stored.drafts, [key]: undefined },
    }));
    const datasetIds = [...new Set(labelled.map(({ datasetId }) => datasetId))];
    if (datasetIds.length > 0) convert(saved, { datasetIds, excluded: 'show' });
  };
  const confirm = (action: string, text: string, onSubmit: () => Promise<unknown>): void =>
    openDialog(
      <FormDialog
        destructive
        title={`${action} ${draft.title}`}
        action={action}
        onSubmit={onSubmit}
        intro={text}
      />,
    );
  const save = (content: SchemeContent): void => {
    if (!work?.basedOn || work.basedOn === own?.id) return runAction(() => store(content));
    confirm('Replace', 'A newer version has arrived since you began. Yours will not have its changes.', () =>
      store(content),
    );
  };
  const discard = (): void =>
    confirm('Discard', 'What you have changed since it was last saved will be lost.', async () =>
      put(key, undefined),
    );
  const retire = (): void =>
    confirm('Retire', 'It will no longer be offered. Its labels, runs and models keep working.', () =>
      api.schemes.retire.mutate({ family: key }),
    );

  const undrawn = draft.points.filter(({ x }) => Number.isNaN(x)).length;
  const unplaced = undrawn ? ` Without labels in it, ${counted(undrawn, 'point')} cannot be drawn.` : '';
  const listed = (row: (typeof rows)[number]): ReactElement => (
    <ListRow
      key={row.key}
      bold
      name={row.title}
      active={row.key === key}
      after={drafts[row.key] && <Badge color="gray">Unsaved</Badge>}
      onClick={() => put(row.key, drafts[row.key])}
    />
  );
  const builtIn = rows.filter((row) => row.scheme && !isCustom(row.scheme));
  const editable = Boolean(own ?? work);
  return (
    <>
      <SideList title="Schemes" tools={<Button onClick={() => create()}>New…</Button>}>
        <div className="scrolls">
          <RowGroup title="This lab's">{rows.slice(0, -builtIn.length).map(listed)}</RowGroup>
          <RowGroup title="Built in">{builtIn.map(listed)}</RowGroup>
        </div>
      </SideList>
      <SchemeEditor
        key={key}
        draft={draft}
        onChange={editable ? (changed) => put(key, { basedOn: own?.id, ...work, draft: changed }) : undefined}
        onSave={work && save}
        example={exampleFor([...labelled, ...shapes], scheme, template)}
        note={editable ? HINT : `A built-in scheme cannot be changed, but a copy can.${unplaced}`}
      >
        {scheme && (
          <Note truncate title="Its id, as the command line and exports name it">
            {scheme.id}
          </Note>
        )}
        {work ? (
          <Button variant="default" onClick={discard}>
            Discard…
          </Button>
        ) : (
          <Button variant="default" onClick={() => create(scheme!.id)}>
            Copy…
          </Button>
        )}
        {own && !work && (
          <MoreMenu about={own.title}>
            <Menu.Item onClick={() => convert(own, filter)}>Convert labels…</Menu.Item>
            <Menu.Item onClick={retire}>Retire…</Menu.Item>
          </MoreMenu>
        )}
      </SchemeEditor>
    </>
  );
}

export default function SchemesScreen(): ReactElement {
  const { data: shapes, error } = useQuery(trpc.schemes.shapes.queryOptions());
  return shapes ? <SchemeWorkspace shapes={shapes} /> : <ErrorAlert error={error} />;
}
