import { Library } from '../../src/main/store/library.ts';
import { saveLabel } from './editing.ts';

/** Edits frames 1 to `count` until it is killed, printing each version once it is acknowledged. */
const [dir, count] = process.argv.slice(2);
const library = new Library(dir);
for (let edit = 0; ; edit++) {
  const frameId = 1 + (edit % Number(count));
  const faces = [{ landmarks: { scheme: 'points1', points: [edit, process.pid % 1000] } }];
  const { id } = saveLabel(library, { frameId, faces, kind: edit % 2 ? 'approved' : 'corrected' });
  await new Promise((resolve) =>
    process.stdout.write(`${JSON.stringify({ id, frameId, faces })}\n`, resolve),
  );
}
