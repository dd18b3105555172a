import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { rotationOf } from '../../../../src/core/head-geometry/angles.ts';
import { span } from '../../../../src/core/shapes/scheme.ts';
import { distance, pointAt } from '../../../../src/core/shapes/shape.ts';
import { headOf } from '../../../../src/core/synthesis/meshes/back-project.ts';
import { project, unproject, type MeshCamera } from '../../../../src/core/synthesis/meshes/camera.ts';
import { PLAIN_ENVIRONMENT } from '../../../../src/core/synthesis/meshes/environment.ts';
import { renderHead } from '../../../../src/core/synthesis/meshes/head.ts';
import { MeshRenderer } from '../../../../src/core/synthesis/meshes/mesh-renderer.ts';
import { minus, vectorAt } from '../../../../src/core/synthesis/meshes/vector.ts';
import { fitFace } from '../../../../src/worker/synthesis/open-head.ts';
import { mask } from '../../../support/meshes.ts';
import { paint } from '../../../support/pictures.ts';

const UNLIT = { ...PLAIN_ENVIRONMENT, contrast: 0 };
const FRONT = { yaw: 0, pitch: 0, roll: 0 };

function cameraAt(pose): MeshCamera {
  return {
    rotation: rotationOf(pose),
    target: [0, 0, 0],
    distance: 3,
    focal: 60,
    centre: { x: 47.5, y: 47.5 },
    size: 96,
  };
}

/** Squares from -1 to 1 at these depths, facing the camera. Red grows with x, and green with y. */
function squares(depths: number[], picture = paint(64, 64, (x, y) => [4 * x + 2, 4 * y + 2, 0])) {
  const corners = [0, 2, 1, 1, 2, 3];
  return new MeshRenderer({
    vertices: Float64Array.from(depths.flatMap((z) => [-1, -1, z, 1, -1, z, -1, 1, z, 1, 1, z])),
    triangles: Uint32Array.from(depths.flatMap((_, i) => corners.map((corner) => 4 * i + corner))),
    texture: {
      coordinates: Float64Array.of(0, 1, 1, 1, 0, 0, 1, 0),
      triangles: Uint32Array.from(depths.flatMap(() => corners)),
    },
    picture: { ...picture, channels: 3 },
  });
}

test('a pixel shows the texel that its ray meets, in perspective', async () => {
  const renderer = squares([0]);
  const angle = fc.integer({ min: -50, max: 50 });
  const place = fc.double({ min: -0.7, max: 0.7, noNaN: true });
  await fc.assert(
    fc.property(fc.record({ yaw: angle, pitch: angle, roll: angle }), place, place, (pose, x, y) => {
      const camera = cameraAt(pose);
      const { pixels } = renderer.draw(camera, UNLIT);
      const [column, row] = project(camera, [x, y, 0]).map(Math.round);
      const hit = unproject(camera, [column, row, renderer.depthAt(column, row)]);
      expect(hit[2]).toBeCloseTo(0, 4);
      for (const axis of [0, 1])
        expect(Math.abs(pixels[3 * (96 * row + column) + axis] - 128 * (hit[axis] + 1))).toBeLessThan(3);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test.each([[[0, 1]], [[1, 0]]])('the nearer surface hides the farther, in the order %j', (depths) => {
  const renderer = squares(depths);
  const camera = cameraAt(FRONT);
  renderer.draw(camera, UNLIT);
  expect(renderer.depthAt(48, 48)).toBeCloseTo(3);
  expect(renderer.depthAt(2, 2)).toBe(Infinity);
  expect(renderer.isVisible(project(camera, [0, 0, 1]), 0.1)).toBe(false);
});

test('a fine texture is averaged, not aliased', () => {
  const checks = paint(256, 256, (x, y) => Array(3).fill(255 * ((x + y) % 2)));
  const { pixels } = squares([0], checks).draw(cameraAt(FRONT), UNLIT);
  for (const x of span(32, 64)) expect(Math.abs(pixels[3 * (96 * 40 + x)] - 128)).toBeLessThan(3);
});

async function labelledHead() {
  const { mesh, points } = await mask();
  return headOf(
    new MeshRenderer(mesh),
    { scheme: 'face68', points: Float64Array.from(points.flat()) },
    fitFace,
  );
}

test('labels lie where a tracker finds the features of a turned head', async () => {
  const { picture, landmarks } = renderHead(await labelledHead(), { yaw: 20, pitch: -10, roll: 10 }, 256);
  const fit = fitFace(picture)!.landmarks.points;
  const errors = span(17, 67).map((point) => distance(pointAt(fit, point), pointAt(landmarks.points, point)));
  expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(5);
});

test('positive yaw points the nose left and hides the left side, also from inside an open mesh', async () => {
  const head = await labelledHead();
  expect(renderHead(head, FRONT, 256).landmarks.hidden).toEqual([]);
  for (const yaw of [80, 105]) {
    const { points, hidden } = renderHead(head, { ...FRONT, yaw }, 256).landmarks;
    expect(points[2 * 30]).toBeLessThan(points[2 * 45]);
    expect(hidden).toEqual(expect.arrayContaining([1, 2, 3, 17, 36]));
    expect(hidden).not.toContain(14);
  }
});

test.each([FRONT, { yaw: 160, pitch: 70, roll: 100 }])(
  'lifts the landmarks of a mesh that lies at %j',
  async (turn) => {
    const { mesh, points } = await mask(turn);
    const { landmarks, axes } = headOf(new MeshRenderer(mesh), undefined, fitFace);
    const errors = span(17, 67).map((point) =>
      Math.hypot(...minus(vectorAt(landmarks.points, point), points[point])),
    );
    expect(errors.reduce((sum, error) => sum + error) / errors.length / axes.unit).toBeLessThan(0.05);
  },
);

test('refuses a mesh with no face, and landmarks that are not on the face', async () => {
  expect(() => headOf(squares([0]), undefined, () => undefined)).toThrow(/No face was found/);
  const { mesh, points } = await mask();
  const moved = Float64Array.from(points.flatMap(([x, y, z]) => [x, y, z + 100]));
  expect(() => headOf(new MeshRenderer(mesh), { scheme: 'face68', points: moved }, fitFace)).toThrow(
    /do not lie on its face/,
  );
});
