export const pointGroups = ['all', 'eyeCorners', 'mouthCorners'] as const;
export type PointGroup = (typeof pointGroups)[number];

/** A face's errors: its normalised mean error (NME), and the root-mean-square error (RMSE) of each group of points. */
export const errorMetrics = ['nme', ...pointGroups] as const;
export type ErrorMetric = (typeof errorMetrics)[number];

export const METRIC_NAMES: Record<ErrorMetric, string> = {
  nme: 'NME',
  all: 'RMSE, all points',
  eyeCorners: 'RMSE, eye corners',
  mouthCorners: 'RMSE, mouth corners',
};

export const METRIC_FILE_NAMES: Record<ErrorMetric, string> = {
  nme: 'nme',
  all: 'rmse',
  eyeCorners: 'rmse-eye-corners',
  mouthCorners: 'rmse-mouth-corners',
};

/** Such as "Root-mean-square error (RMSE), eye corners". */
export function spelledOut(metric: ErrorMetric): string {
  if (metric === 'nme') return 'Normalised mean error (NME)';
  return METRIC_NAMES[metric].replace('RMSE', 'Root-mean-square error (RMSE)');
}

/** People read NME in per cent, and RMSE in canonical pixels. */
export function unitOf(metric: ErrorMetric): { factor: number; suffix: string } {
  return metric === 'nme' ? { factor: 100, suffix: '%' } : { factor: 1, suffix: ' px' };
}

export function inUnit(error: number, metric: ErrorMetric): number;
export function inUnit(error: number | null | undefined, metric: ErrorMetric): number | null;
export function inUnit(error: number | null | undefined, metric: ErrorMetric): number | null {
  return typeof error === 'number' ? error * unitOf(metric).factor : null;
}

export function formatError(error: number, metric: ErrorMetric, digits = 2): string {
  return inUnit(error, metric).toFixed(digits);
}

export function metricTitle(metric: ErrorMetric): string {
  return `${METRIC_NAMES[metric]} (${unitOf(metric).suffix.trim()})`;
}
