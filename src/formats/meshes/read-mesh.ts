import { extensionOf } from '../folder.ts';
import { naming, readText } from '../text.ts';
import { MAX_MESH_BYTES, type Mesh } from './mesh.ts';
import { parseObj } from './obj.ts';
import { parseVrml } from './vrml.ts';

/** A `.wrl` or `.obj` file, such as the one that a frame's `mesh` metadata names. */
export function readMesh(path: string): Mesh {
  const parse = extensionOf(path) === 'wrl' ? parseVrml : parseObj;
  return naming(path, () => parse(readText(path, MAX_MESH_BYTES)));
}
