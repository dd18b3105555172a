export type RunKind = 'sdm' | 'adaptive' | 'aam' | 'imported';

export function runKind({
  adaptive,
  appearance,
  recipe,
}: {
  adaptive: boolean;
  appearance: boolean;
  recipe: { importedFrom?: string };
}): RunKind {
  if (recipe.importedFrom) return 'imported';
  if (appearance) return 'aam';
  return adaptive ? 'adaptive' : 'sdm';
}
