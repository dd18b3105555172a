import { queryOptions, type UseQueryOptions } from '@tanstack/react-query';
import type { FaceJson } from '../../contracts/library.ts';
import type { Judgement } from '../../contracts/review.ts';
import { api } from '../api/client.ts';
import { awaited } from '../api/connection.ts';
import type { Editor } from './editor.ts';

export interface Judged {
  frameId: number;
  model: string;
  face: FaceJson;
}

/** The active face as it stands, if it has points. */
export function judged({ frame, state }: Editor): Judged | undefined {
  const landmarks = frame?.faces[state.active]?.landmarks;
  if (!state.model) return undefined;
  return landmarks && { frameId: frame.id, model: state.model, face: { landmarks } };
}

export function judgementQuery(request: Judged): UseQueryOptions<Judgement | null> {
  return queryOptions<Judgement | null>({
    queryKey: ['judgement', request],
    queryFn: ({ signal }) => awaited(api.review.judge.query(request, { signal })),
    gcTime: 1000,
  });
}
