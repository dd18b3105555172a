import { face68Of, line, loop, mirrorOf, span, type Scheme } from './scheme.ts';

export const face68 = {
  id: 'face68',
  title: 'Whole face, 68 points (iBUG)',
  pointCount: 68,
  parts: [
    line('jaw', span(0, 16)),
    line('left brow', span(17, 21)),
    line('right brow', span(22, 26)),
    line('nose ridge', span(27, 30)),
    line('nose base', span(31, 35)),
    loop('left eye', span(36, 41)),
    loop('right eye', span(42, 47)),
    loop('outer lips', span(48, 59)),
    loop('inner lips', span(60, 67)),
  ],
  eyeCorners: [36, 39, 42, 45],
  mouthCorners: [48, 54],
  mirror: mirrorOf(68, [
    [span(0, 7), span(16, 9)],
    [span(17, 21), span(26, 22)],
    [span(31, 32), span(35, 34)],
    [span(36, 41), [45, 44, 43, 42, 47, 46]],
    [span(48, 50), span(54, 52)],
    [span(59, 58), span(55, 56)],
    [span(60, 61), span(64, 63)],
    [[67], [65]],
  ]),
  face68: span(0, 67),
} satisfies Scheme;

function subsetOfFace68(id: string, title: string, points: number[]): Scheme {
  const own = (point: number): number => points.indexOf(point);
  return {
    id,
    title,
    pointCount: points.length,
    parts: face68.parts
      .map((part) => ({ ...part, points: part.points.map(own).filter((point) => point >= 0) }))
      .filter((part) => part.points.length > 0),
    eyeCorners: [own(36), own(39), own(42), own(45)],
    mouthCorners: points.includes(48) ? [own(48), own(54)] : undefined,
    mirror: points.map((point) => own(face68.mirror[point]!)),
    face68: points,
  };
}

export const face49: Scheme = subsetOfFace68('face49', 'Inner face, 49 points', [
  ...span(17, 59),
  ...span(61, 63),
  ...span(65, 67),
]);

export const eyes14: Scheme = subsetOfFace68('eyes14', 'Eyes and upper nose, 14 points', [
  ...span(36, 47),
  27,
  28,
]);

/** The appearance models' mesh: few points, that between them outline a face from any side. */
export const face21: Scheme = subsetOfFace68(
  'face21',
  'Pose mesh, 21 points',
  [2, 5, 8, 11, 14, 17, 21, 22, 26, 27, 30, 31, 35, 36, 39, 42, 45, 48, 51, 54, 57],
);

export const muct76: Scheme = {
  id: 'muct76',
  title: 'MUCT, 76 points',
  pointCount: 76,
  parts: [
    line('jaw', span(0, 14)),
    loop('right brow', span(15, 20)),
    loop('left brow', span(21, 26)),
    loop('left eye', [27, 68, 28, 69, 29, 70, 30, 71]),
    loop('right eye', [32, 72, 33, 73, 34, 74, 35, 75]),
    line('nose', span(37, 45)),
    line('nostrils and tip', [46, 67, 47]),
    loop('outer lips', span(48, 59)),
    loop('inner lips', span(60, 65)),
  ],
  names: { 31: 'left pupil', 36: 'right pupil', 46: 'left nostril', 47: 'right nostril', 66: 'mouth centre' },
  eyeCorners: [27, 29, 34, 32],
  mouthCorners: [48, 54],
  mirror: mirrorOf(76, [
    [span(0, 6), span(14, 8)],
    [span(21, 26), span(15, 20)],
    [span(27, 31), span(32, 36)],
    [span(37, 40), span(45, 42)],
    [[46], [47]],
    [span(48, 50), span(54, 52)],
    [span(59, 58), span(55, 56)],
    [[60], [62]],
    [[65], [63]],
    [span(68, 71), span(72, 75)],
  ]),
  face68: face68Of(76, [
    [
      [7, 21, 24, 18, 15, 67, 41],
      [8, 17, 21, 22, 26, 30, 33],
    ],
    [[27, 68, 69, 29, 70, 71], span(36, 41)],
    [[34, 73, 72, 32, 75, 74], span(42, 47)],
    [span(48, 59), span(48, 59)],
    [span(65, 63), span(61, 63)],
    [span(62, 60), span(65, 67)],
  ]),
};

export const imm58: Scheme = {
  id: 'imm58',
  title: 'IMM, 58 points',
  pointCount: 58,
  parts: [
    line('jaw', span(0, 12)),
    loop('right eye', span(13, 20)),
    loop('left eye', span(21, 28)),
    line('right brow', span(29, 33)),
    line('left brow', span(34, 38)),
    loop('lips', span(39, 46)),
    line('nose', span(47, 57)),
  ],
  eyeCorners: [21, 25, 17, 13],
  mouthCorners: [39, 43],
  mirror: mirrorOf(58, [
    [span(0, 5), span(12, 7)],
    [span(21, 28), span(13, 20)],
    [span(34, 38), span(29, 33)],
    [span(39, 40), span(43, 42)],
    [[46], [44]],
    [span(47, 51), span(57, 53)],
  ]),
  face68: face68Of(58, [
    [
      [6, 38, 34, 29, 33, 52],
      [8, 17, 21, 22, 26, 33],
    ],
    [[21, 22, 24, 25, 26, 28], span(36, 41)],
    [[17, 16, 14, 13, 20, 18], span(42, 47)],
    [
      [39, 40, 41, 42, 43, 45],
      [48, 50, 51, 52, 54, 57],
    ],
  ]),
};
