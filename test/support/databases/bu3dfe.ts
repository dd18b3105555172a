import { bmpOf, paint } from '../pictures.ts';
import type { Files } from './common.ts';

/** Two corners of the scan's extent, x from -50 to 50 and y from -80 to 80, then the 83 landmarks. */
export const scanVertices = [
  [-50, -80, 0],
  [50, 80, 0],
  ...Array.from({ length: 83 }, (_, i) => [i - 40, 70 - i, 10]),
];

export const scanVrml = `#VRML V2.0 utf8
Viewpoint { position 0 0 500 description "front # view" }
Transform { children [ Shape {
  appearance Appearance { texture ImageTexture { url "F0001_AN01WH_F3D.bmp" } }
  geometry IndexedFaceSet {
    coord Coordinate { point [ # millimetres ]
${scanVertices.map((vertex) => vertex.join(' ')).join(',\n')} ] }
    coordIndex [ 2 0 1 -1, 3 4 5 6 -1, 7 8 9 10 11 -1 ]
    texCoord TextureCoordinate { point [ 0 0, 1 0, 1 1, 0 1, .5 .5 ] }
    texCoordIndex [ 0 1 2 -1, 3 2 1 0 -1, 0 1 2 3 4 -1 ]
  }
} ] }
`;

/** The face fills x from 156 to 355 and y from 100 to 419: two pixels to a millimetre. */
export function bu3dfeFiles(scans = ['F0001_AN01WH', 'F0001_NE00WH', 'M0044_SU04AE']) {
  const picture = bmpOf(
    paint(512, 512, (x, y) => {
      if (x % 511 === 0 || y % 511 === 0) return [255, 255, 0];
      return x >= 156 && x < 356 && y >= 100 && y < 420 ? [190, 140, 110] : [0, 0, 0];
    }),
  );
  const rows = scanVertices.map((vertex, index) => `${[index, ...vertex].join('\t\t')}\r\n`);
  const files: Files = {};
  for (const scan of scans) {
    const stem = `${scan.slice(0, 5)}/${scan}`;
    files[`${stem}_F2D.bmp`] = picture;
    files[`${stem}_F3D.bmp`] = bmpOf(paint(8, 6, () => [1, 2, 3]));
    files[`${stem}_F3D.wrl`] = scanVrml;
    files[`${stem}_F3D.bnd`] = rows.slice(2).join('');
    files[`${stem}_RAW.pse`] = rows.slice(2, 10).join('');
  }
  return files;
}
