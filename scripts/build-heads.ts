// Writes a textured head with 3D landmarks for each sitter of the London Set, for `lineament synthesise`:
//   node --conditions=lineament-source scripts/build-heads.ts FACES OUT [COUNT]
// FACES holds head/head.obj and london/.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { headMaker, sittersIn } from './heads/varied-heads.ts';
import { writeMesh } from './heads/write-mesh.ts';

const [faces, out, count = 'Infinity'] = process.argv.slice(2);
if (!faces || !out) throw new Error('Give the folder of faces, and the folder to write.');
mkdirSync(out, { recursive: true });
const headOf = await headMaker(faces);
for (const sitter of sittersIn(faces).slice(0, Number(count))) {
  const { renderer, landmarks } = await headOf(sitter);
  await writeMesh(join(out, `london-${sitter}`), renderer.mesh, landmarks.points);
}
