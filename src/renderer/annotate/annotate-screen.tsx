export function AnnotateScreen(): null {
  return null;
}
