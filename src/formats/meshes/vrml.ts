import { InputError } from '../../core/errors.ts';
import type { Mesh } from '../../core/synthesis/meshes/mesh.ts';
import { meshNumber, triangulate } from './mesh.ts';

export const STRING_OR_COMMENT = /"[^"]*"|#[^\r\n]*/g;
export const VERTICES = /\bCoordinate\s*\{\s*point\s*\[/;
const TEXTURE_POINTS = /\bTextureCoordinate\s*\{\s*point\s*\[/;
const FACES = /\bcoordIndex\s*\[/;
const TEXTURE_FACES = /\btexCoordIndex\s*\[/;

export function checkVrml(start: string): void {
  if (!/^\s*#VRML V2\.0/i.test(start)) throw new InputError('It is not a VRML 2.0 file.');
}

/** Returns the text from the file's one IndexedFaceSet on. */
function faceSetOf(text: string): string {
  checkVrml(text);
  const [, faceSet, another] = text.replace(STRING_OR_COMMENT, ' ').split(/\bIndexedFaceSet\b/, 3);
  if (faceSet === undefined || another !== undefined) {
    throw new InputError('It must hold exactly one IndexedFaceSet.');
  }
  return faceSet;
}

function listAfter(faceSet: string, opening: RegExp, groupSize = 1): Float64Array | undefined {
  const match = opening.exec(faceSet);
  if (!match) return undefined;
  const start = match.index + match[0].length;
  const end = faceSet.indexOf(']', start);
  if (end < 0) throw new InputError('It is cut off inside a list.');
  const values = Float64Array.from((faceSet.slice(start, end).match(/[^\s,]+/g) ?? []).map(meshNumber));
  if (values.length % groupSize !== 0) throw new InputError('A list of points ends within a point.');
  return values;
}

/** Reads a scan as BU-3DFE stores it: one IndexedFaceSet, in its own coordinates. Errors do not name the file. */
export function parseVrml(text: string): Mesh {
  const faceSet = faceSetOf(text);
  const vertices = listAfter(faceSet, VERTICES, 3);
  if (!vertices?.length) throw new InputError('It has no vertices.');
  const faces = listAfter(faceSet, FACES);
  if (!faces) throw new InputError('It has no faces.');
  const triangles = triangulate(faces, vertices.length / 3);
  const coordinates = listAfter(faceSet, TEXTURE_POINTS, 2);
  if (!coordinates) return { vertices, triangles };

  const ownFaces = listAfter(faceSet, TEXTURE_FACES);
  const textureTriangles = triangulate(ownFaces?.length ? ownFaces : faces, coordinates.length / 2);
  if (textureTriangles.length !== triangles.length) {
    throw new InputError('Its texCoordIndex does not match its coordIndex.');
  }
  return { vertices, triangles, texture: { coordinates, triangles: textureTriangles } };
}

/** Lists the addresses of the texture's picture, the preferred one first. */
export function vrmlTextures(text: string): string[] {
  const urls = /\bImageTexture\s*\{[^}]{0,200}?\burl\s*\[?((?:[\s,]*"[^"]*")+)/.exec(text)?.[1] ?? '';
  return Array.from(urls.matchAll(/"([^"]+)"/g), (match) => match[1]!);
}
