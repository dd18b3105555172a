import aamSubjects from './aam-subjects.json' with { type: 'json' };

/** The subjects that a bundled model's card lists, for a library, which cannot open the model to ask. */
export function bundledSubjects(model: string): string[] {
  if (model === 'aam') return aamSubjects;
  // The side views of both learnt from the same turned faces of these two databases.
  return model === 'views68' ? aamSubjects.filter((subject) => /^(MUCT|IMM) /.test(subject)) : [];
}
