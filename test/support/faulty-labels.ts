import { face68 } from '../../src/core/shapes/face-schemes.ts';
import { selectPoints } from '../../src/core/shapes/shape.ts';
import { labelledStills, subjectFiles } from './labelled-stills.ts';

/** One man's stills. In 0 the sides are swapped, in 1 the nose tip strays, and 2 is labelled beside the face. */
export async function faultyLabels() {
  const stills = await labelledStills();
  stills[0].label = selectPoints(stills[0].label, face68.mirror);
  stills[1].label[60] += 25;
  stills[2].label = stills[2].label.map((value, i) => (i % 2 ? value : value - 260));
  return subjectFiles('man', stills);
}
