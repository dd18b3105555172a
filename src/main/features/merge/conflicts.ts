import type { Page } from '../../../contracts/library.ts';
import { frameSummary, type FrameSummary } from '../../store/frames.ts';
import {
  currentLabel,
  addManualVersion,
  labelById,
  versionOf,
  type LabelVersion,
} from '../../store/labels.ts';
import { requireFound, type Library } from '../../store/library.ts';
import { listSchemeConflicts, type SchemeConflict } from '../schemes/schemes.ts';
import { supersede } from './merge.ts';

export interface Conflict {
  id: number;
  frame: FrameSummary;
  /** Null if the colleague's version was held back only because their image differs. */
  ours: LabelVersion | null;
  theirs: LabelVersion;
}

export interface Conflicts {
  /** How many frames are in conflict. */
  total: number;
  conflicts: Conflict[];
  /** The scheme conflicts are not paged, so every page has all of them. */
  schemes: SchemeConflict[];
}

export function listConflicts(library: Library, page: Page): Conflicts {
  return library.read(() => ({
    schemes: listSchemeConflicts(library),
    total: library.value('SELECT count(*) FROM conflicts')!,
    conflicts: library
      .values('SELECT label_id FROM conflicts ORDER BY 1 LIMIT ? OFFSET ?', page.limit, page.offset)
      .map((id) => {
        const theirs = labelById(library, id);
        const ours = currentLabel(library, theirs.frame_id);
        return {
          id,
          frame: frameSummary(library, theirs.frame_id),
          ours: ours ? versionOf(ours) : null,
          theirs: versionOf(theirs),
        };
      }),
  }));
}

/** The choice becomes a new version, so that merging back settles the colleague's library too. */
export function resolveConflict(library: Library, conflictId: number, keep: 'ours' | 'theirs'): void {
  library.write(() => {
    requireFound(
      library.value('DELETE FROM conflicts WHERE label_id = ? RETURNING label_id', conflictId),
      `conflict ${conflictId}`,
    );
    const theirs = labelById(library, conflictId);
    const chosen = keep === 'theirs' ? theirs : currentLabel(library, theirs.frame_id);
    if (!chosen) return;
    const { id } = addManualVersion(library, theirs.frame_id, {
      kind: chosen.kind,
      action: 'resolve',
      faces: chosen.faces,
      note: `version ${chosen.id}, by ${chosen.author}`,
    });
    supersede(library, id, theirs.id);
  });
}
