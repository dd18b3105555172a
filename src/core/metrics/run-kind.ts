/** `imported`, `adaptive`, or else the fitting method of the run's model, such as `sdm`. */
export type RunKind = string;

export function runKind(run: {
  adaptive: boolean;
  fitMethod: string;
  recipe: { importedFrom?: string };
}): RunKind {
  if (run.recipe.importedFrom) return 'imported';
  return run.adaptive ? 'adaptive' : run.fitMethod;
}
