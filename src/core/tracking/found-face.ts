import type { JudgedFit } from '../sdm/cascade.ts';
import type { Box } from '../shapes/shape.ts';

export interface FoundFace extends JudgedFit {
  box: Box;
}
