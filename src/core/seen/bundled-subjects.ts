import aamSubjects from './aam-subjects.json' with { type: 'json' };

/** Gives the subjects on a bundled model's card. The library needs them, and cannot open the model. */
export function bundledSubjects(model: string): string[] {
  if (model === 'aam') return aamSubjects;
  // The side views of both learnt from the same turned faces of these two databases.
  return model === 'views68' ? aamSubjects.filter((subject) => /^(MUCT|IMM) /.test(subject)) : [];
}
