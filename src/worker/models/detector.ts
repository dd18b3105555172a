import type { Detector } from '../../core/detection/detector.ts';
import { ViolaJones } from '../../core/detection/viola-jones.ts';
import type { Kernels } from '../../core/kernels/kernels.ts';
import { loadHaarCascades } from '../resources.ts';

export function loadDetector(kernels: Kernels): Detector {
  return { violaJones: new ViolaJones(kernels, loadHaarCascades()) };
}
