import type { ScoredFit } from './cascade.ts';
import type { Box } from '../../../shapes/shape.ts';

export interface FoundFace extends ScoredFit {
  box: Box;
}
