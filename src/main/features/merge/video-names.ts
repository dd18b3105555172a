import type { Connection } from '../../store/connection.ts';
import { contentOf, storedVideos } from '../../store/videos.ts';

/** Gives our name for a file of a colleague's dataset. It differs for a video that one of us has renamed. */
export function videoNamer(ours: Connection, theirs: Connection): (dataset: string, name: string) => string {
  const names = new Map<string, string>();
  for (const [theirId, dataset] of theirs.tuples<[number, string]>('SELECT id, name FROM datasets')) {
    const ourId = ours.value('SELECT id FROM datasets WHERE name = ?', dataset);
    if (ourId === undefined) continue;
    const byContent = Map.groupBy(storedVideos(ours, ourId), contentOf);
    for (const video of storedVideos(theirs, theirId)) {
      const [match, other] = byContent.get(contentOf(video)) ?? [];
      if (match && !other) names.set(JSON.stringify([dataset, video.name]), match.name);
    }
  }
  return (dataset, name) => names.get(JSON.stringify([dataset, name])) ?? name;
}
