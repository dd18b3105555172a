import type { Preview } from '../../../contracts/import.ts';
import type { FaceJson } from '../../../contracts/library.ts';
import type { ScanOptions } from '../../../core/records/scan-options.ts';
import { runJob } from '../../jobs/worker-process.ts';
import { facesAsJson, packFaces } from '../../store/stored-faces.ts';

const SAMPLES = 6;
const MAX_SIDE = 480;

export interface ImportPreview extends Omit<Preview, 'samples'> {
  samples: {
    name: string;
    subject: string | null;
    sequence: string | null;
    faces: FaceJson[];
    /** The size is the upright original's, which the points refer to. */
    picture: { url: string; width: number; height: number; pixelAspect?: number };
  }[];
}

/** What importing a path would find. Nothing is stored. */
export async function previewImport(
  path: string,
  options: ScanOptions,
  signal?: AbortSignal,
): Promise<ImportPreview> {
  const params = { path, options, samples: SAMPLES, maxSide: MAX_SIDE };
  const { samples, ...preview } = await runJob('preview', params, { signal });
  return {
    ...preview,
    samples: samples.map(({ frame, picture: { bytes, contentType, ...size } }) => ({
      name: frame.name,
      subject: frame.subject ?? null,
      sequence: frame.sequence ?? null,
      faces: facesAsJson(packFaces(frame.faces)),
      picture: { url: `data:${contentType};base64,${Buffer.from(bytes).toString('base64')}`, ...size },
    })),
  };
}
