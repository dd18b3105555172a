import type { Suggestion, TaughtFace } from '../../../contracts/annotate.ts';
import { faceToJson } from '../../../contracts/face-json.ts';
import type { FaceJson } from '../../../contracts/library.ts';
import type { Start } from '../../../core/editing/suggester.ts';
import { evenlySpacedIndexes } from '../../../core/numbers.ts';
import type { Landmarks } from '../../../core/records/frame.ts';
import { schemeById } from '../../../core/shapes/schemes.ts';
import type { Shape } from '../../../core/shapes/shape.ts';
import type { WorkerProcess } from '../../jobs/worker-process.ts';
import { frameById, stampedMedia, type JoinedFrame } from '../../store/frames.ts';
import { currentLabel } from '../../store/labels.ts';
import type { Library } from '../../store/library.ts';
import { Selection } from '../../store/selection.ts';
import { faceFromJson, landmarksIn } from '../../store/stored-faces.ts';
import type { PersonalModelCache } from '../personalise/personal-model-cache.ts';
import { scopeOf } from '../personalise/scope.ts';
import { checkedFrame } from '../sources/sources.ts';

const EXAMPLES = 200;
/** Each costs the first suggestion a decoded picture and a fit. */
const TAUGHT_FRAMES = 16;

/** Up to `count` frames that people have labelled, spread over a dataset. */
function sampleFrames(
  library: Library,
  datasetId: number,
  count: number,
): { id: number; labels: Landmarks[] }[] {
  return library.read(() => {
    const selection = new Selection(library, { datasetIds: [datasetId], labelled: true });
    return selection
      .idsAt(evenlySpacedIndexes(selection.count, count))
      .map((id) => ({ id, labels: landmarksIn(currentLabel(library, id)?.faces) }));
  });
}

function sampleLabels(library: Library, datasetId: number, count: number): Landmarks[] {
  return sampleFrames(library, datasetId, count).flatMap(({ labels }) => labels);
}

/** One face from each of some other frames of the frame's dataset. */
function taughtFaces(library: Library, frame: JoinedFrame, scheme: string): TaughtFace[] {
  return sampleFrames(library, frame.dataset_id, TAUGHT_FRAMES).flatMap(({ id, labels }) => {
    const label = labels.find((one) => one.scheme === scheme);
    if (!label || id === frame.id) return [];
    const other = frameById(library, id);
    return { ...stampedMedia(other), label, sameSubject: other.subject_id === frame.subject_id };
  });
}

/** The scheme that most of a dataset's labels have, which new faces get too. */
export function usualScheme(library: Library, datasetId: number): string | null {
  const groups = Map.groupBy(sampleLabels(library, datasetId, 15), ({ scheme }) => scheme);
  return [...groups].sort((a, b) => b[1].length - a[1].length)[0]?.[0] ?? null;
}

/** The input of a `suggest` job, read only if the job asks for it. */
export function* exampleShapes(library: Library, datasetId: number, scheme: string): Generator<Shape[]> {
  const examples = sampleLabels(library, datasetId, EXAMPLES).filter((one) => one.scheme === scheme);
  if (examples.length > 0) yield examples.map(({ points }) => points);
}

function startOf({ start, scheme }: Suggestion): Start {
  if (start.kind !== 'refit') return start;
  return {
    ...start,
    points: faceFromJson({ landmarks: { scheme, points: start.points } }).landmarks!.points,
  };
}

/** Nothing is stored here. If the person accepts a suggestion, the window saves it as an edit. */
export async function suggestFaces(
  library: Library,
  worker: WorkerProcess,
  models: PersonalModelCache,
  request: Suggestion,
  signal?: AbortSignal,
): Promise<FaceJson[]> {
  const { scheme } = request;
  const frame = await checkedFrame(library, request.frameId);
  const { params } = await models.get(scopeOf(frame), request.model, frame.id);
  const faces = await worker.run(
    'suggest',
    {
      ...stampedMedia(frame),
      ...params,
      scheme: schemeById(scheme),
      start: startOf(request),
      taught: taughtFaces(library, frame, scheme),
    },
    { input: exampleShapes(library, frame.dataset_id, scheme), signal },
  );
  return faces.map((landmarks) => faceToJson({ landmarks }));
}
