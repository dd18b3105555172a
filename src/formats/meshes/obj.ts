import { InputError } from '../../core/errors.ts';
import type { Mesh } from '../../core/synthesis/meshes/mesh.ts';
import { meshNumber, triangulate } from './mesh.ts';
import { Tokenizer } from './tokenizer.ts';

/** Matches options such as `-clamp on -s 1 1 1`, which come before the name of a picture. */
const MAP_OPTIONS = /^(?:-\w+\s+(?:(?:[-+.\d]+|on|off)\s+)+)+/;

/** OBJ counts from 1, or back from the last point so far. An index that names no point gives NaN. */
function indexOf(stated: number, countSoFar: number): number {
  const index = stated < 0 ? countSoFar + stated : stated - 1;
  return index < 0 ? NaN : index;
}

/** Reads a Wavefront mesh. Its texture is kept if every face has one. Errors do not name the file. */
export function parseObj(text: string): Mesh {
  const vertices: number[] = [];
  const coordinates: number[] = [];
  const faces: number[] = [];
  const textureFaces: number[] = [];
  const words = new Tokenizer(text.replace(/\\\r?\n/g, ' '));
  do {
    const keyword = words.word();
    if (keyword === 'v') {
      vertices.push(meshNumber(words.word()), meshNumber(words.word()), meshNumber(words.word()));
    } else if (keyword === 'vt') {
      coordinates.push(meshNumber(words.word()), meshNumber(words.word() || '0'));
    } else if (keyword === 'f') {
      while (words.more()) {
        faces.push(indexOf(words.integer(), vertices.length / 3));
        if (words.nextPart()) textureFaces.push(indexOf(words.integer(), coordinates.length / 2));
        words.passRest();
      }
      faces.push(-1);
      textureFaces.push(-1);
    }
  } while (words.nextLine());
  if (vertices.length === 0) throw new InputError('It has no vertices.');
  const mesh: Mesh = {
    vertices: new Float64Array(vertices),
    triangles: triangulate(faces, vertices.length / 3),
  };
  if (coordinates.length > 0 && textureFaces.length === faces.length) {
    const triangles = triangulate(textureFaces, coordinates.length / 2);
    mesh.texture = { coordinates: new Float64Array(coordinates), triangles };
  }
  return mesh;
}

function statements(text: string, keyword: string): string[] {
  return Array.from(text.matchAll(new RegExp(`^[ \\t]*${keyword}[ \\t]+(.*)`, 'gim')), (match) =>
    match[1]!.trim(),
  );
}

/** Finds the file that defines a mesh's materials, and the materials that it uses. */
export function materialsOf(text: string): { library: string | undefined; used: Set<string> } {
  return { library: statements(text, 'mtllib')[0], used: new Set(statements(text, 'usemtl')) };
}

/** Lists the colour pictures in an MTL file: those of the `used` materials, or of all if none is named. */
export function texturesOfMaterials(text: string, used: Set<string>): string[] {
  const pictures = text
    .split(/^(?=[ \t]*newmtl\b)/im)
    .filter((material) => used.size === 0 || used.has(statements(material, 'newmtl')[0] ?? ''))
    .flatMap((material) => statements(material, 'map_Kd'))
    .map((statement) => statement.replace(MAP_OPTIONS, '').replaceAll('"', ''));
  return [...new Set(pictures)];
}
