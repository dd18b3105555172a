/** How many cores a job may use. Main sets the variable for a worker that gets only a share. */
export function threadCount(env: Record<string, string | undefined>, cores: number): number {
  const asked = Number(env.LINEAMENT_THREADS);
  return Number.isInteger(asked) && asked > 0 ? asked : cores;
}
