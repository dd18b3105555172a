import type { PoseClass } from '../../core/head-geometry/angles.ts';
import type { MarkerStyle } from '../../core/report/markers.ts';

/** Cool toward the image's left, warm toward its right. */
export const POSE_LOOKS: Record<PoseClass, MarkerStyle> = {
  left: { colour: '#5c7cfa', marker: 'square' },
  'middle-left': { colour: '#22b8cf', marker: 'diamond' },
  frontal: { colour: '#868e96', marker: 'circle' },
  'middle-right': { colour: '#f5a300', marker: 'triangle' },
  right: { colour: '#f0564a', marker: 'cross' },
};
