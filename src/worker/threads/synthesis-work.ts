import { crc32 } from 'node:zlib';
import type { SynthesisOptions } from '../../contracts/synthesis.ts';
import { Random } from '../../core/random.ts';
import type { HeadPose } from '../../core/records/frame.ts';
import type { ScanOptions } from '../../core/records/scan-options.ts';
import { renderHead, type HeadMesh } from '../../core/synthesis/meshes/head.ts';
import { pipelineOf } from '../../formats/media/still.ts';
import type { MeshFile } from '../../formats/meshes/find-meshes.ts';
import { renderedHeader, renderedRow } from '../../formats/meshes/rendered-labels.ts';
import { reasonOf } from '../../formats/text.ts';
import { openHead } from '../synthesis/open-head.ts';

const JPEG = { quality: 90, optimiseCoding: false };

export interface View {
  pose: HeadPose;
  /** Counted from 1, if there are several of each pose. */
  copy?: number;
}

export interface RenderedView {
  file: string;
  jpeg: Uint8Array;
  /** Its line in the mesh's table. */
  row: string;
}

function fileName({ name }: MeshFile, { pose: { yaw, pitch, roll }, copy }: View): string {
  const signed = (angle: number): string => (angle < 0 ? `${angle}` : `+${angle}`);
  return `${name}_y${signed(yaw)}_p${signed(pitch)}${roll ? `_r${signed(roll)}` : ''}${copy ? `_${copy}` : ''}.jpg`;
}

export class SynthesisWork {
  private readonly scan: ScanOptions = {};
  private current!: { mesh: MeshFile; head: HeadMesh };

  /** A bad mesh is an answer, not an error: the job goes on without it. */
  async open(
    mesh: MeshFile,
    lift: boolean,
  ): Promise<{ header: string; lifted: boolean } | { fault: string }> {
    this.scan.ignoreLabels = lift;
    try {
      const head = await openHead(mesh, this.scan);
      this.current = { mesh, head };
      return { header: renderedHeader(head.landmarks.points.length / 3), lifted: head.lifted };
    } catch (error) {
      return { fault: reasonOf(error, mesh.path) };
    }
  }

  /** A picture depends only on the seed and its own name, whatever else is rendered and by whichever thread. */
  render(views: View[], { size, seed, plain }: SynthesisOptions): Promise<RenderedView[]> {
    const { mesh, head } = this.current;
    return Promise.all(
      views.map(async (view) => {
        const file = fileName(mesh, view);
        const random = plain ? undefined : new Random(seed, crc32(mesh.subject), crc32(file));
        const { picture, landmarks } = renderHead(head, view.pose, size, random);
        const row = renderedRow(file, mesh.subject, view.pose, landmarks);
        return { file, row, jpeg: await pipelineOf(picture).jpeg(JPEG).toBuffer() };
      }),
    );
  }
}
