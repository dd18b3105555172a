export type RunKind = 'sdm' | 'adaptive' | 'imported';

export function runKind({
  adaptive,
  recipe,
}: {
  adaptive: boolean;
  recipe: { importedFrom?: string };
}): RunKind {
  if (recipe.importedFrom) return 'imported';
  return adaptive ? 'adaptive' : 'sdm';
}
