import { poseOfShape } from '../../../../core/head-geometry/pose-from-landmarks.ts';
import { binOf } from '../../../../core/measures/interface/measure.ts';
import { POSE } from '../../../../core/measures/pose/measure.ts';
import { canEstimateYaw } from '../../../../core/models/interface/yaw-range.ts';
import { PIXEL_ASPECT, withSquarePixels } from '../../../../core/shapes/pixel-aspect.ts';
import { schemeById } from '../../../../core/shapes/schemes.ts';
import { yieldToEventLoop } from '../../../store/event-loop.ts';
import { METADATA_PREFIX } from '../../../store/frame-columns.ts';
import type { Library } from '../../../store/library.ts';
import { methodsInUse } from '../../../store/measures.ts';
import { landmarksIn } from '../../../store/stored-faces.ts';
import type { ComparisonSpec, FrameEntry } from '../../compare/comparison-spec.ts';
import { columnValues, measuredValues } from '../../compare/face-columns.ts';
import { memoise, type FaceTable } from '../../compare/face-table.ts';
import type { ScoredBlock } from '../../compare/scored-block.ts';

/** Faces are gathered around the multiples of this many degrees. */
export const YAW_STEP = 15;

export interface FaceYaws {
  /** For each face of the table, its yaw to the nearest step. */
  steps: (number | undefined)[];
  /** How many faces have their yaw from each source. */
  sources: Record<'true' | 'estimated' | 'shape' | 'unknown', number>;
}

/** A block is replaced when its labels change, so the yaws of their shapes can be cached with it. */
const shapeYawsByBlock = new WeakMap<ScoredBlock, Map<number, (number | undefined)[]>>();

/** Gives the yaws of a frame's labels, which are fitted only when they are asked for. */
function shapeYaws(
  spec: ComparisonSpec,
  block: ScoredBlock,
): (frameId: number, pixelAspect: unknown) => (number | undefined)[] {
  const known = shapeYawsByBlock.get(block) ?? new Map<number, (number | undefined)[]>();
  shapeYawsByBlock.set(block, known);
  let entries: Map<number, FrameEntry> | undefined;
  return (frameId, pixelAspect) => {
    if (!known.has(frameId)) {
      entries ??= new Map((JSON.parse(block.entries) as FrameEntry[]).map((entry) => [entry[0], entry]));
      const yaws = landmarksIn(spec.faces(entries.get(frameId)!)[0]).map(({ points, scheme: id }) => {
        const scheme = schemeById(id);
        return canEstimateYaw(scheme)
          ? poseOfShape(withSquarePixels(points, pixelAspect), scheme)?.yaw
          : undefined;
      });
      known.set(frameId, yaws);
    }
    return known.get(frameId)!;
  };
}

/** A frame has one true yaw, so where it has several faces, each goes by its estimate or its label's shape. */
export function faceYaws(library: Library, table: FaceTable): Promise<FaceYaws> {
  return memoise(table, ['yaws'], async () => {
    const truths = await columnValues(library, table, `${METADATA_PREFIX}yaw`);
    const estimates: unknown[][] = [];
    for (const ref of methodsInUse(library).filter(({ measure }) => measure === POSE.name))
      estimates.push(await measuredValues(library, table, { ...ref, field: 'yaw' }));
    const aspects = await columnValues(library, table, METADATA_PREFIX + PIXEL_ASPECT);
    const { steps, sources }: FaceYaws = {
      steps: [],
      sources: { true: 0, estimated: 0, shape: 0, unknown: 0 },
    };
    const add = (source: keyof typeof sources, yaw: number | undefined): void => {
      sources[yaw === undefined ? 'unknown' : source]++;
      steps.push(yaw === undefined ? undefined : binOf(yaw, YAW_STEP));
    };
    for (const block of table.blocks) {
      const yawsOf = shapeYaws(table.spec, block);
      for (const [frameId, { length }] of Map.groupBy(block.frames, (id) => id)) {
        for (let face = 0; face < length; face++) {
          const row = steps.length;
          const truth = length === 1 ? truths[row] : undefined;
          const estimate = estimates.find((values) => values[row] !== undefined)?.[row];
          if (typeof truth === 'number') add('true', truth);
          else if (typeof estimate === 'number') add('estimated', estimate);
          else {
            const yaws = yawsOf(frameId, aspects[row]);
            // If some of the labels were not scored, it is not known which.
            add('shape', yaws.length === length ? yaws[face] : undefined);
            await yieldToEventLoop();
          }
        }
      }
      await yieldToEventLoop();
    }
    return { steps, sources };
  });
}
