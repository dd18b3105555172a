import { InputError } from '../../core/errors.ts';
import type { Mesh } from '../../core/synthesis/meshes/mesh.ts';
import { meshNumber, triangulate } from './mesh.ts';

const LINE_FEED = 10;
const RETURN = 13;
const SPACE = 32;
const HASH = 35;
const SLASH = 47;
const ZERO = 48;

function isInWord(code: number): boolean {
  return code > SPACE && code !== HASH;
}

/** Reads OBJ word by word. Splitting a dense scan into lines and words would take longer than rendering it. */
class Tokenizer {
  private readonly text: string;
  private at = 0;

  constructor(text: string) {
    // Every loop stops at a line's end, so none reads past the text.
    this.text = `${text}\n`;
  }

  /** Moves to the line's next word, if there is one before any comment. */
  more(): boolean {
    let code = this.code();
    for (; code <= SPACE && code !== LINE_FEED && code !== RETURN; code = this.code()) this.at++;
    return isInWord(code);
  }

  /** The word is empty if the line has no more. */
  word(): string {
    this.more();
    const start = this.at;
    this.passRest();
    return this.text.slice(start, this.at);
  }

  /** Reads one part of a word such as `1/2/3`. */
  integer(): number {
    const start = this.at;
    let value = 0;
    for (let code = this.code(); isInWord(code) && code !== SLASH; code = this.code()) {
      value = code >= ZERO && code <= ZERO + 9 ? 10 * value + code - ZERO : NaN;
      this.at++;
    }
    return value || meshNumber(this.text.slice(start, this.at));
  }

  /** Moves past a slash, and says whether the part after it is filled. */
  nextPart(): boolean {
    if (this.code() !== SLASH) return false;
    this.at++;
    return isInWord(this.code()) && this.code() !== SLASH;
  }

  passRest(): void {
    while (isInWord(this.code())) this.at++;
  }

  nextLine(): boolean {
    while (this.code() !== LINE_FEED && this.code() !== RETURN) this.at++;
    return ++this.at < this.text.length;
  }

  private code(): number {
    return this.text.charCodeAt(this.at);
  }
}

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
