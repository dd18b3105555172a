/** All that a new measure takes: a declaration, an estimator, and a line in each of two lists. */
import type { Measure } from '../../src/core/measures/interface/measure.ts';
import { measures } from '../../src/core/measures/registry.ts';
import { estimators } from '../../src/worker/models/estimators.ts';

export const EXTENT: Measure = {
  name: 'extent',
  label: 'picture size',
  methods: { plain: 'Plain' },
  fields: [
    {
      name: 'third',
      label: 'third of the side',
      unit: ' px',
      range: [0, 50],
      decimals: 1,
      bins: { width: 10 },
    },
    { name: 'grade', label: 'size grade', classes: ['small', 'large'] },
  ],
};
measures.push(EXTENT);

/** One face takes its values from the picture's width, and a second from its height. A side of 10 has no third. */
estimators.extent = () => (pyramid) =>
  [pyramid.width, pyramid.height].map((side, face) => ({
    box: { x: 50 * face, y: 50 * face, width: 10, height: 10 },
    values: { third: side === 10 ? NaN : side / 3, grade: side > 80 ? 'large' : 'small' },
  }));
