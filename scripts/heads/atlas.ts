import { DepthBuffer } from '../../src/core/synthesis/meshes/depth-buffer.ts';
import type { TexturedMesh } from '../../src/core/synthesis/meshes/mesh.ts';
import { mipmapOf, sample } from '../../src/core/synthesis/meshes/mipmap.ts';

export const ATLAS_SIDE = 768;
/** Texels this far outside a piece of the atlas repeat its edge, since a small picture blends them in. */
const GUTTER = 12;

/** What each texel of a mesh's texture lies on. */
export interface Atlas {
  /** Three vertices for each texel, and their shares. */
  vertices: Uint32Array;
  shares: Float32Array;
  /** The texture's lightness over that of its surroundings: pores and creases, without the skin's colour. */
  detail: Float32Array;
}

export function atlasOf({ triangles, texture, picture }: TexturedMesh): Atlas {
  const side = ATLAS_SIDE;
  const { coordinates } = texture;
  const flat = Float64Array.from({ length: 1.5 * coordinates.length }, (_, i) => {
    const at = 2 * Math.floor(i / 3);
    return [coordinates[at]!, 1 - coordinates[at + 1]!, 0][i % 3]!;
  });
  const buffer = new DepthBuffer({ vertices: flat, triangles: texture.triangles }, side);
  buffer.fill({
    rotation: [1, 0, 0, 0, 1, 0, 0, 0, 1],
    target: [0, 0, 0],
    distance: 1,
    focal: side,
    centre: { x: -0.5, y: -0.5 },
    size: side,
  });
  let sources = Int32Array.from(buffer.inverseDepth, (near, at) => (near ? at : -1));
  for (let step = 0; step < GUTTER; step++) {
    const last = sources;
    sources = last.map((source, at) =>
      source >= 0
        ? source
        : Math.max(last[at - 1] ?? -1, last[at + 1] ?? -1, last[at - side] ?? -1, last[at + side] ?? -1),
    );
  }

  const levels = mipmapOf(picture);
  const atlas = {
    vertices: new Uint32Array(3 * side * side),
    shares: new Float32Array(3 * side * side),
    detail: new Float32Array(side * side),
  };
  sources.forEach((source, at) => {
    if (source < 0) return;
    const [first, b, c] = [
      3 * buffer.triangleIds[source]!,
      buffer.barycentric[2 * source]!,
      buffer.barycentric[2 * source + 1]!,
    ];
    atlas.vertices.set(triangles.subarray(first, first + 3), 3 * at);
    atlas.shares.set([1 - b - c, b, c], 3 * at);
    const green = (level: number): number =>
      1 + ((sample(levels.at(level)!, ((source % side) + 0.5) / side, source / side / side) >> 8) & 255);
    atlas.detail[at] = (green(0) / green(-1)) ** 0.7;
  });
  return atlas;
}
