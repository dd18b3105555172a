import type { StageReport } from '../../contracts/models.ts';
import type { GroupScores, Scores } from '../../core/metrics/scores.ts';
import { scoreDefinitions } from '../../core/report/score-text.ts';
import { plural } from '../../core/wording.ts';
import { percent, table } from './output.ts';
import { factLines } from './report-lines.ts';

/** For every command that scores a model. */
export const includeSeenOption = [
  '--include-seen',
  'Also score the frames and subjects that a model has seen, although their scores are optimistic.',
] as const;

export function stageLine({ stage, nme }: StageReport): string {
  return `Stage ${stage}: training NME ${percent(nme)}`;
}

/** A table of scores on the same faces, with its units and what it leaves out. */
export function scoreLines(heading: string, rows: readonly { name: string; scores: Scores }[]): string[] {
  const { faces, points, unscored } = rows[0]!.scores;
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
    ...table(cells),
    '',
    ...factLines(scoreDefinitions(rows[0]!.scores)),
    `${plural(faces, 'face')}, ${points} points. A face that was not found is left out of NME and RMSE.`,
    ...(unscored ? [`Not scored: ${plural(unscored, 'label')} without the points to normalise by.`] : []),
  ];
}
