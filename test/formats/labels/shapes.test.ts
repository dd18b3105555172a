import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { span } from '../../../src/core/shapes/scheme.ts';
import { meaningOf } from '../../../src/formats/labels/face-labels.ts';
import { undeclaredOrder } from '../../../src/formats/labels/point-names.ts';
import { JPEG, scanAll } from '../../support/scanning.ts';
import { scratch } from '../../support/scratch.ts';

/** For each of the pictures a, b and c, the x of every point of each face; and all that was listed. */
async function read(name, text, options = {}) {
  const { frames, skipped } = await scanAll(
    scratch({ 'a.jpg': JPEG, 'b.jpg': JPEG, 'c.jpg': JPEG, [name]: text }),
    options,
  );
  const xs = frames.map(({ faces }) =>
    faces.map((face) => [...(face.landmarks?.points ?? [])].filter((_, i) => i % 2 === 0)),
  );
  return { frames, xs, first: frames[0].faces[0], listed: skipped.map(({ reason }) => reason).join('\n') };
}

const BODY = ['nose', 'left_eye', 'right_eye', 'left_ear', 'right_ear', 'left_shoulder', 'right_shoulder'];

test.each([
  ['Face', 5, [], 'face'],
  ['person', 68, [], 'face'],
  ['person', 3, ['leftEye', 'rightEye', 'nose'], 'face'],
  ['person', 17, [], 'other'],
  ['face', 7, BODY, 'other'],
  ['right_hand', 21, [], 'other'],
  ['upperLip', 7, [], 'part'],
  ['f', 2, ['brow_head', 'brow_tail'], 'face'],
  ['face_contour', 17, [], 'part'],
  ['surface', 4, [], 'unknown'],
  ['eye-study-v2-0123abcd', 9, [], 'face'],
])('the label %s with %i points named %j means %s', (label, count, names, meaning) => {
  expect(meaningOf(label, count, names)).toBe(meaning);
});

describe('imglab', () => {
  const box = (numbers, label = '', more = '') =>
    `<box top='1' left='2' width='30' height='20'${more}><label>${label}</label>${numbers.map((n) => `<part name='${n}' x='${n}' y='0'/>`).join('')}</box>`;
  const file = (boxes) => `<dataset><images><image file='a.jpg'>${boxes}</image></images></dataset>`;

  test('any subset of numbered parts keeps its indexes', async () => {
    await fc.assert(
      fc.property(
        fc.uniqueArray(fc.integer({ min: 2, max: 67 }), { minLength: 1 }),
        fc.constantFrom('', 'pt'),
        (numbers, prefix) => {
          const { positions, count } = undeclaredOrder(
            numbers.map((n) => prefix + n),
            0,
            'face68',
          );
          expect([count, ...positions.values()]).toEqual([68, ...numbers]);
        },
      ),
    );
  });

  test.each([
    [36, 47, undefined, 'points48', 36],
    [36, 47, 'face68', 'face68', 36],
    [36, 48, undefined, 'points49', 36],
    [17, 67, undefined, 'face68', 17],
    [18, 68, undefined, 'face68', 17],
  ])('parts %i to %i with the scheme %s are %s, from index %i', async (from, to, scheme, expected, index) => {
    const { xs, first, listed } = await read('x.xml', file(box(span(from, to))), { scheme });
    expect([first.landmarks.scheme, xs[0][0].indexOf(from)]).toEqual([expected, index]);
    expect(/0 or 1/.test(listed)).toBe(to < 68);
  });

  test('neither two eyes nor the box of a sign become faces', async () => {
    const { xs, listed } = await read(
      'x.xml',
      file(box([0, 1], 'left_eye') + box([2, 3], 'right_eye') + box([], 'sign')),
    );
    expect([xs[0], listed]).toEqual([[], expect.stringMatching(/"left_eye"[^]*"right_eye"[^]*"sign"/)]);
  });

  test('a hand and an ignored box are listed, and add no points to the face', async () => {
    const { xs, listed } = await read(
      'x.xml',
      file(box([0, 1]) + box([0, 1, 2], 'hand') + box([5], '', " ignore='1'")),
    );
    expect(xs[0]).toEqual([[0, 1]]);
    expect(listed).toMatch(/"hand".*not a whole face[^]*"ignore"/);
  });
});

describe('COCO', () => {
  const triples = (count, visibility = 2) => span(1, count).flatMap((x) => [x, 1, visibility]);
  const file = (annotations, categories) =>
    JSON.stringify({
      images: [{ id: 1, file_name: 'a.jpg' }],
      annotations: annotations.map((one) => ({ image_id: 1, category_id: 1, ...one })),
      categories: categories.map((one, i) => ({ id: i + 1, ...one })),
    });

  test('of a whole body, the face is read and the rest is listed', async () => {
    const person = { keypoints: triples(17), bbox: [0, 0, 40, 30], face_box: [1, 1, 9, 9] };
    const people = [
      { ...person, face_valid: true, face_kpts: triples(68, 1) },
      { ...person, face_valid: false, face_kpts: triples(68, 0) },
    ];
    const { frames, listed } = await read('x.json', file(people, [{ name: 'person' }]));
    expect(frames[0].faces).toEqual([
      {
        landmarks: { scheme: 'face68', points: expect.anything() },
        box: { x: 1, y: 1, width: 9, height: 9 },
      },
    ]);
    expect(listed).toMatch(/body[^]*face_valid/);
  });

  test.each([
    [{ name: 'person' }, { keypoints: triples(17) }],
    [{ name: 'subject', keypoints: BODY }, { keypoints: triples(7) }],
    [{ name: 'person' }, { keypoints: triples(68, 0), bbox: [0, 0, 9, 9] }],
    [{ name: 'car' }, { bbox: [0, 0, 9, 9] }],
    [{ name: 'face' }, { bbox: [0, 0, 9, 9], iscrowd: 1 }],
    [{ name: 'face' }, { segmentation: [[0, 0, 9, 9, 0, 9]] }],
  ])('what is no face is listed (%#)', async (category, annotation) => {
    const { xs, listed } = await read('x.json', file([annotation], [category]));
    expect([xs[0], listed]).toEqual([[], expect.stringMatching(/was not used/)]);
  });

  test('beside faces, a category of unknown meaning is listed', async () => {
    const annotations = [{ keypoints: triples(2) }, { category_id: 2, keypoints: triples(4) }];
    const { xs, listed } = await read('x.json', file(annotations, [{ name: 'face' }, { name: 'marker' }]));
    expect([xs[0], listed]).toEqual([[[1, 2]], expect.stringMatching(/"marker"/)]);
  });

  test('visibility 1 means hidden only in a file that also uses 2', async () => {
    const hiddenIn = async (...lists) =>
      (
        await read(
          'x.json',
          file(
            lists.map((keypoints) => ({ keypoints })),
            [{ name: 'face' }],
          ),
        )
      ).first.landmarks.hidden;
    expect(await hiddenIn(triples(2, 1))).toBeUndefined();
    expect(await hiddenIn(triples(2, 1), triples(2))).toEqual([0, 1]);
  });

  test('pairs of x and y are not taken for triples', async () => {
    const { xs, listed } = await read(
      'x.json',
      file([{ keypoints: [10, 11, 20, 21, 30, 31] }], [{ name: 'face' }]),
    );
    expect([xs[0], listed]).toEqual([[], expect.stringMatching(/visibility 20/)]);
  });

  test("a score marks a model's result", async () => {
    const { frames } = await read(
      'x.json',
      file([{ keypoints: triples(2), score: 0.4 }], [{ name: 'face' }]),
    );
    expect(frames[0]).toMatchObject({ status: 'predicted', faces: [{ confidence: 0.4 }] });
  });
});

describe('CVAT', () => {
  const points = (label, xs, more = '') =>
    `<points label="${label}" points="${xs.map((x) => `${x},1`).join(';')}" ${more}/>`;
  const file = (labels, ...images) =>
    `<annotations><meta><task><labels>${labels.map((name) => `<label><name>${name}</name><type>points</type></label>`).join('')}</labels></task></meta>` +
    `${images.map((shapes, i) => `<image id="${i}" name="${'abc'[i]}.jpg">${shapes.join('')}</image>`).join('')}</annotations>`;

  test('single points keep their declared places when some are absent', async () => {
    const [eye, nose, chin] = [points('eye', [1]), points('nose', [2]), points('chin', [4])];
    const { xs, listed } = await read(
      'x.xml',
      file(['eye', 'nose', 'lip', 'chin'], [chin, nose, eye], [nose, chin], [eye]),
    );
    expect(xs).toEqual([[[1, 2, NaN, 4]], [[NaN, 2, NaN, 4]], [[1, NaN, NaN, NaN]]]);
    expect(listed).toBe('');
  });

  test('with no declaration, the whole file gives their places', async () => {
    const { xs } = await read(
      'x.xml',
      file([], [points('p1', [1]), points('p2', [2])], [points('p2', [2]), points('p3', [3])]),
    );
    expect(xs.slice(0, 2)).toEqual([[[1, 2, NaN]], [[NaN, 2, 3]]]);
  });

  const PARTS = { face: [0, 16], brows: [17, 26], nose: [27, 35], eyes: [36, 47], lips: [48, 67] };
  const drawn = (group) =>
    Object.entries(PARTS).map(([name, ends]) => points(name, span(...ends), `group_id="${group}"`));

  test("the parts in a group are one face, in the task's order", async () => {
    const short = drawn(1).with(2, points('nose', span(27, 34), 'group_id="1"'));
    const xml = file(Object.keys(PARTS), [...drawn(1).reverse(), ...drawn(2)], drawn(0).slice(1), short);
    const { xs, first, listed } = await read('x.xml', xml);
    expect(xs).toEqual([[span(0, 67), span(0, 67)], [span(0, 67).fill(NaN, 0, 17)], []]);
    expect([first.landmarks.scheme, listed]).toEqual([
      'face68',
      expect.stringMatching(/"nose" has 8 points here and 9/),
    ]);
  });

  test('parts in another order are not face68, and parts in no order are listed', async () => {
    expect((await read('x.xml', file(Object.keys(PARTS).reverse(), drawn(1)))).first.landmarks.scheme).toBe(
      'points68',
    );
    expect(await read('x.xml', file([], drawn(1)))).toMatchObject({
      first: undefined,
      listed: expect.stringMatching(/their order/),
    });
  });

  test('a list that has lost a point is listed', async () => {
    const { xs, listed } = await read(
      'x.xml',
      file([], [points('face', span(1, 68))], [points('face', span(2, 68))]),
    );
    expect([xs[1], listed]).toEqual([[], expect.stringMatching(/67 points here and 68/)]);
  });

  test('every shape beside a face is listed', async () => {
    const shapes = [
      points('face', [1, 2]),
      points('pupil', [9]),
      `<skeleton label="body">${points('1', [5])}</skeleton>`,
      '<polygon label="hair" points="1,1;2,2;3,1"/>',
      '<box label="car" xtl="0" ytl="0" xbr="9" ybr="9"/>',
    ];
    const { frames, listed } = await read('x.xml', file([], shapes));
    expect(frames[0].faces).toEqual([
      { landmarks: { scheme: 'points2', points: Float64Array.of(1, 1, 2, 1) } },
    ]);
    expect(listed).toMatch(/"pupil"[^]*"body"[^]*"hair"[^]*"car"/);
  });

  test('a body drawn point by point is no face', async () => {
    const names = ['nose', 'left_knee', 'right_knee'];
    expect(
      (
        await read(
          'x.xml',
          file(
            names,
            names.map((name) => points(name, [1])),
          ),
        )
      ).xs[0],
    ).toEqual([]);
  });

  test("a model's shape is a prediction until a person changes it", async () => {
    const images = ['auto', 'semi-auto', 'manual'].map((source) => [
      points('face', [1, 2], `source="${source}"`),
    ]);
    expect((await read('x.xml', file([], ...images))).frames.map(({ status }) => status)).toEqual([
      'predicted',
      undefined,
      undefined,
    ]);
  });
});

describe('LJSON', () => {
  const group = (count, left) => ({
    landmarks: { points: span(0, count - 1).map((i) => [i % 10, left + (i % 7)]) },
  });
  const file = (groups) => JSON.stringify({ version: 3, groups });

  test.each([
    [{ pupils: group(2, 0), face: group(68, 0) }, 1, /"pupils".*"face" labels that face/],
    [{ PTS: group(68, 0), fitted: group(68, 0.1) }, 1, /"fitted".*"PTS" labels that face/],
    [{ left: group(68, 0), right: group(68, 20), hand: group(21, 30) }, 2, /"hand".*not a whole face/],
    [{ jaw: group(17, 0), nose: group(9, 20) }, 0, /parts of a face/],
  ])('only a further face is read as one (%#)', async (groups, faces, reason) => {
    const { xs, listed } = await read('a.ljson', file(groups));
    expect([xs[0].map(({ length }) => length), listed]).toEqual([
      Array(faces).fill(68),
      expect.stringMatching(reason),
    ]);
  });
});
