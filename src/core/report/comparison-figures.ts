/** The figures of a comparison, which the Compare screen and the exported report both show. */
import {
  inUnit,
  METRIC_FILE_NAMES,
  METRIC_NAMES,
  metricTitle,
  spelledOut,
  unitOf,
  type ErrorMetric,
} from '../metrics/error-metrics.ts';
import { failureThreshold, metricScores, type Scores } from '../metrics/scores.ts';
import { counted } from '../wording.ts';
import { cedFigure, type Figure, type SeriesStyle } from './figure.ts';
import { SDM_STYLE, sourceStyles } from './marker-styles.ts';

/** A run, or a person's labels. */
interface Source {
  name: string;
  kind: string;
  scores: Scores;
}

/** The faces of one yaw, with a mean and a failure rate for each source. There are no means if no face was paired. */
export interface YawStep {
  yaw: number;
  faces: number;
  means: number[];
  failureRates: number[];
}

/** The SDM's line is dotted when others are drawn beside it, and so is a line whose style is already in use. */
function seriesStyles(sources: readonly Source[]): SeriesStyle[] {
  const styles = sourceStyles(sources.map(({ kind }) => kind));
  return styles.map((markerStyle, i) => ({
    name: sources[i]!.name,
    markerStyle,
    dotted: (markerStyle === SDM_STYLE && sources.length > 1) || styles.indexOf(markerStyle) < i,
  }));
}

export function comparisonCed(sources: readonly Source[], metric: ErrorMetric): Figure {
  return cedFigure(
    {
      name: `ced-${METRIC_FILE_NAMES[metric]}`,
      caption: `Cumulative error distribution (CED) of ${METRIC_NAMES[metric]}`,
      x: { title: spelledOut(metric), unit: unitOf(metric).suffix },
      threshold: inUnit(failureThreshold(metric, sources[0]!.scores.normaliser), metric),
    },
    seriesStyles(sources).map((style, i) => {
      const { errors, shares } = metricScores(sources[i]!.scores, metric).ced;
      return { ...style, curve: { errors: errors.map((error) => inUnit(error, metric)), shares } };
    }),
  );
}

/** The mean error against yaw or, with `failures`, the failure rate. */
export function yawFigure(
  sources: readonly Source[],
  steps: readonly YawStep[],
  metric: ErrorMetric,
  failures = false,
): Figure {
  const valueOf = ({ means, failureRates }: YawStep, source: number): number | null =>
    failures ? 100 * failureRates[source]! : inUnit(means[source], metric);
  return {
    name: `${METRIC_FILE_NAMES[metric]}-against-yaw`,
    caption: `${failures ? 'Failure rate' : spelledOut(metric)} against yaw`,
    kind: 'line',
    x: { title: 'Yaw', unit: '°' },
    // Failure rates are often all 0, and the axis must still have a length.
    y: failures ? { title: 'Failures (%)', covers: [0, 1] } : { title: metricTitle(metric), covers: [0] },
    series: seriesStyles(sources).map((style, i) => ({
      ...style,
      points: steps.map((step) => [step.yaw, valueOf(step, i)]),
    })),
    readouts: steps.map(({ yaw, faces }) => `${yaw}°: ${counted(faces, 'face')}`),
  };
}
