import { basename } from 'node:path';
import { InputError } from '../../core/errors.ts';
import type { Media } from '../../core/records/frame.ts';
import type { ScanOptions } from '../../core/records/scan-options.ts';
import type { TexturedMesh } from '../../core/synthesis/meshes/mesh.ts';
import { extensionOf, withoutExtension } from '../folder.ts';
import { readRaster } from '../media/read-media.ts';
import { quoted } from '../text.ts';
import { findCompanion, textOf } from './find-meshes.ts';
import { MAX_MESH_BYTES } from './mesh.ts';
import { materialsOf, parseObj, texturesOfMaterials } from './obj.ts';
import { parseVrml, vrmlTextures } from './vrml.ts';

/** BP4D's picture of a frame is also its mesh's texture. */
const PICTURES_BESIDE = ['jpg', 'jpeg', 'png', 'bmp'];
const NEEDS_TEXTURE = 'Faces can be rendered only from a textured mesh.';

async function objTextures(file: Media, text: string, scan: ScanOptions): Promise<string[]> {
  const { library, used } = materialsOf(text);
  const found = library && (await findCompanion(file, library, scan));
  return found ? texturesOfMaterials(await textOf(found), used) : [];
}

/** Reads a `.wrl` or `.obj` file with its texture. Errors do not name the mesh's file. */
export async function readTexturedMesh(file: Media, scan: ScanOptions): Promise<TexturedMesh> {
  const name = basename(file.entry ?? file.path);
  const text = await textOf(file, MAX_MESH_BYTES);
  const isVrml = extensionOf(name) === 'wrl';
  const { vertices, triangles, texture } = isVrml ? parseVrml(text) : parseObj(text);
  if (triangles.length === 0) throw new InputError('It has no faces.');
  if (!texture) throw new InputError(`It has no texture coordinates. ${NEEDS_TEXTURE}`);

  const named = isVrml ? vrmlTextures(text) : await objTextures(file, text, scan);
  if (!isVrml && named.length > 1)
    throw new InputError(`It uses ${named.length} texture pictures. Bake them into one.`);
  const stem = withoutExtension(name);
  for (const candidate of [...named, ...PICTURES_BESIDE.map((extension) => `${stem}.${extension}`)]) {
    const found = await findCompanion(file, candidate, scan);
    if (found) return { vertices, triangles, texture, picture: await readRaster(found) };
  }
  const fault = named[0]
    ? `Its texture ${quoted(named[0])} is missing.`
    : `It names no texture, and there is no ${stem}.jpg beside it.`;
  throw new InputError(`${fault} ${NEEDS_TEXTURE}`);
}
