import { randomUUID } from 'node:crypto';
import { saveEdit } from '../../src/main/features/annotate/edits.ts';
import { frameById } from '../../src/main/store/frames.ts';

const asEdit = (change) => ({
  kind: 'corrected',
  title: 'Edit',
  joins: false,
  token: randomUUID(),
  ...change,
});

/** Edits a frame's current version, and returns the id of the new one. */
export function saveLabel(library, change) {
  return library.write(() => {
    const basedOn = frameById(library, change.frameId).label_id;
    return { id: saveEdit(library, asEdit({ basedOn, ...change })).labelId };
  });
}

/** The edit is another person's, so it is not on this one's undo stack. */
export function saveAsColleague(library, change) {
  const own = library.author;
  library.author = 'colleague';
  saveLabel(library, change);
  library.author = own;
}

/** The same through the API, as the window does it. */
export async function sendLabel(api, change) {
  const { labelId: basedOn } = await api.frames.get.query({ frameId: change.frameId });
  return { id: (await api.editing.save.mutate(asEdit({ basedOn, ...change }))).labelId };
}
