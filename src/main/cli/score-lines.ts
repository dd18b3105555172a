import type { StageReport } from '../../contracts/models.ts';
import type { GroupScores, Scores } from '../../core/metrics/scores.ts';
import { percent, plural, table } from './output.ts';

/** For every command that scores a model. */
export const includeSeenOption = [
  '--include-seen',
  'also score the frames and subjects that a model has seen, which flatters it',
] as const;

export function stageLine({ stage, nme }: StageReport): string {
  return `Stage ${stage}: training NME ${percent(nme)}`;
}

/** A table of scores on the same faces, with its units and what it leaves out. */
export function scoreLines(heading: string, rows: readonly { name: string; scores: Scores }[]): string[] {
  const { faces, points, rmseUnit, normaliser, unscored, failureThreshold } = rows[0]!.scores;
  const cells = rows.map(({ name, scores }) => {
    const rmse = ({ rmse, leftOut }: GroupScores): string =>
      rmse === null ? '-' : rmse.toFixed(2) + (leftOut > scores.notFound ? ` (${leftOut} left out)` : '');
    return {
      [heading]: name,
      NME: percent(scores.nme),
      AUC: scores.auc.toFixed(3),
      failures: percent(scores.failureRate),
      'not found': scores.notFound,
      RMSE: rmse(scores.groups.all),
      'eye corners': rmse(scores.groups.eyeCorners),
      'mouth corners': rmse(scores.groups.mouthCorners),
    };
  });
  return [
    ...table(cells, ''),
    '',
    `${plural(faces, 'face')}, ${points} points. NME is normalised by the ${normaliser}; RMSE is in ${rmseUnit}.`,
    `AUC and failures are at ${100 * failureThreshold} % NME. Faces not found fail in both, and are left out of NME and RMSE.`,
    ...(unscored ? [`Not scored: ${plural(unscored, 'label')} without the points to normalise by.`] : []),
  ];
}
