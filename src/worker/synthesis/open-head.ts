import { unwarped } from '../../core/features/face-features.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import type { ScanOptions } from '../../core/records/scan-options.ts';
import { headOf, type PictureFitter } from '../../core/synthesis/meshes/back-project.ts';
import type { HeadMesh } from '../../core/synthesis/meshes/head.ts';
import { MeshRenderer } from '../../core/synthesis/meshes/mesh-renderer.ts';
import { Tracker } from '../../core/tracking/tracker.ts';
import { greyOf } from '../../formats/media/raster.ts';
import type { MeshFile } from '../../formats/meshes/find-meshes.ts';
import { readMeshLandmarks } from '../../formats/meshes/mesh-landmarks.ts';
import { readTexturedMesh } from '../../formats/meshes/read-mesh.ts';
import { loadDetector } from '../models/detector.ts';
import { openModel } from '../models/model-store.ts';
import { loadKernels } from '../resources.ts';

let tracking: { pyramid: Pyramid; tracker: Tracker } | undefined;

export const fitFace: PictureFitter = (picture) => {
  if (!tracking) {
    const kernels = loadKernels();
    const tracker = new Tracker(kernels, loadDetector(kernels), openModel('face68'), { wanted: 'largest' });
    tracking = { pyramid: new Pyramid(kernels), tracker };
  }
  return tracking.tracker.track(unwarped(tracking.pyramid.load(greyOf(picture))), { boxes: [] })[0];
};

/** Loads a mesh for rendering. With `ignoreLabels`, its landmarks are fitted even if it has some. */
export async function openHead(
  file: MeshFile,
  scan: ScanOptions = {},
): Promise<HeadMesh & { lifted: boolean }> {
  const renderer = new MeshRenderer(await readTexturedMesh(file, scan));
  const landmarks = scan.ignoreLabels ? undefined : await readMeshLandmarks(file, scan);
  return { ...headOf(renderer, landmarks, fitFace), lifted: !landmarks };
}
