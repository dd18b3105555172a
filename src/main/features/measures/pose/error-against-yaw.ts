import type { ErrorMetric } from '../../../../core/metrics/error-metrics.ts';
import { isUntrained } from '../../../../core/models/interface/yaw-range.ts';
import { plural } from '../../../../core/wording.ts';
import type { Library } from '../../../store/library.ts';
import { breakdown } from '../../compare/breakdown.ts';
import type { FaceTable } from '../../compare/face-table.ts';
import { hasModel, modelNamed } from '../../models/models.ts';
import { faceYaws, YAW_STEP, type FaceYaws } from './face-yaws.ts';

export interface ErrorAgainstYaw {
  /** The steps that have faces, in order, with an entry a source. A step has no means if no face in it was found by every source. */
  steps: { yaw: number; faces: number; means: number[]; failureRates: number[] }[];
  /** Where the yaws come from. */
  origin: string;
  /** A sentence for each model that was scored at yaws outside its training range. */
  warnings: string[];
}

const SOURCE_NAMES: Record<keyof FaceYaws['sources'], string> = {
  true: "the dataset's own",
  estimated: 'estimated',
  shape: "from the label's shape",
  unknown: 'unknown',
};

function originOf({ sources }: FaceYaws): string {
  const parts = Object.entries(sources).flatMap(([source, faces]) =>
    faces ? `${SOURCE_NAMES[source as keyof typeof sources]} for ${plural(faces, 'face')}` : [],
  );
  const sign = sources.true
    ? "with the dataset's sign where it has one"
    : "and is positive toward the image's left";
  return `Yaw is ${parts.join(', ')}. It goes in steps of ${YAW_STEP}°, ${sign}.`;
}

async function untrainedWarnings(
  library: Library,
  { spec }: FaceTable,
  steps: ErrorAgainstYaw['steps'],
): Promise<string[]> {
  const warnings = new Set<string>();
  for (const { run } of spec.sources) {
    if (!run || run.recipe.importedFrom || !hasModel(library, run.model)) continue;
    const { id, card } = await modelNamed(library, run.model);
    const beyond = id === run.modelId ? steps.filter(({ yaw }) => isUntrained(card, yaw)) : [];
    if (beyond.length === 0) continue;
    const yaws = beyond.map(({ yaw }) => `${yaw}°`).join(', ');
    warnings.add(`${run.model} was not trained for the turns at ${yaws}.`);
  }
  return [...warnings];
}

export async function errorAgainstYaw(
  library: Library,
  table: FaceTable,
  metric: ErrorMetric,
): Promise<ErrorAgainstYaw> {
  const rows = await breakdown(library, table, { kind: 'head-yaw' }, metric);
  const steps = rows.flatMap(({ key, faces, means, failureRates }) => {
    const yaw = JSON.parse(key) as number | null;
    return yaw === null ? [] : { yaw, faces, means, failureRates };
  });
  return {
    steps,
    origin: originOf(await faceYaws(library, table)),
    warnings: await untrainedWarnings(library, table, steps),
  };
}
