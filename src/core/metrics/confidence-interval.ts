import tQuantile from '@stdlib/stats-base-dists-t-quantile';

const CONFIDENCE = 0.95;

/** Values that may resemble one another, such as one subject's. Clusters are taken to be independent. */
export interface Cluster {
  count: number;
  sum: number;
}

export interface Estimate {
  mean: number;
  /** Null if there is only one cluster. */
  interval: [low: number, high: number] | null;
}

/**
 * The mean of all values, with a t interval from the delete-one-cluster jackknife. Unequal clusters count
 * as fewer, so that one large subject cannot narrow it. For equal ones it is the t interval of their means.
 */
export function clusteredMean(clusters: readonly Cluster[]): Estimate {
  const total = (part: (cluster: Cluster) => number): number =>
    clusters.reduce((all, cluster) => all + part(cluster), 0);
  const size = total(({ count }) => count);
  const mean = total(({ sum }) => sum) / size;
  if (clusters.length < 2) return { mean, interval: null };
  const shifts = total(({ count, sum }) => ((sum - count * mean) / (size - count)) ** 2);
  const error = Math.sqrt((shifts * (clusters.length - 1)) / clusters.length);
  const effective = total(({ count }) => count ** 2) ** 2 / total(({ count }) => count ** 4);
  const halfWidth = error * tQuantile((1 + CONFIDENCE) / 2, Math.max(1, effective - 1));
  return { mean, interval: [mean - halfWidth, mean + halfWidth] };
}
