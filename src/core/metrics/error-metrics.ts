export const pointGroups = ['all', 'eyeCorners', 'mouthCorners'] as const;
export type PointGroup = (typeof pointGroups)[number];

/** A face's errors: its NME, and the RMSE of each group of points. */
export const errorMetrics = ['nme', ...pointGroups] as const;
export type ErrorMetric = (typeof errorMetrics)[number];

export const METRIC_NAMES: Record<ErrorMetric, string> = {
  nme: 'NME',
  all: 'RMSE, all points',
  eyeCorners: 'RMSE, eye corners',
  mouthCorners: 'RMSE, mouth corners',
};

/** What people read: NME in per cent, RMSE in canonical pixels. */
export function unitOf(metric: ErrorMetric): { factor: number; symbol: string } {
  return metric === 'nme' ? { factor: 100, symbol: '%' } : { factor: 1, symbol: 'px' };
}

export function metricTitle(metric: ErrorMetric): string {
  return `${METRIC_NAMES[metric]} (${unitOf(metric).symbol})`;
}
