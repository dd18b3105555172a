import { queryOptions, type UseQueryOptions } from '@tanstack/react-query';
import type { FaceJson } from '../../contracts/library.ts';
import type { FaceQuality } from '../../contracts/review.ts';
import { api } from '../api/client.ts';
import { reportIfOverdue } from '../api/connection.ts';
import type { Editor } from './editor.ts';

export interface FitQualityRequest {
  frameId: number;
  model: string;
  face: FaceJson;
}

/** The request for the confidence of the active face, if it has points. */
export function fitQualityRequest({ frame, state }: Editor): FitQualityRequest | undefined {
  const landmarks = frame?.faces[state.active]?.landmarks;
  if (!state.model) return undefined;
  return landmarks && { frameId: frame.id, model: state.model, face: { landmarks } };
}

export function fitQualityQuery(request: FitQualityRequest): UseQueryOptions<FaceQuality | null> {
  return queryOptions<FaceQuality | null>({
    queryKey: ['fit quality', request],
    queryFn: ({ signal }) => reportIfOverdue(api.review.fitQuality.query(request, { signal })),
    gcTime: 1000,
  });
}
