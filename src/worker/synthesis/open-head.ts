import type { Head } from '../../core/meshes/head.ts';
import { headOf, type FaceFitter } from '../../core/meshes/lift.ts';
import { MeshRenderer } from '../../core/meshes/mesh-renderer.ts';
import type { ScanOptions } from '../../core/records/scan-options.ts';
import { greyOf } from '../../formats/media/raster.ts';
import type { MeshFile } from '../../formats/meshes/find-meshes.ts';
import { readMeshLandmarks } from '../../formats/meshes/mesh-landmarks.ts';
import { readTexturedMesh } from '../../formats/meshes/read-mesh.ts';
import { openModel } from '../models/model-store.ts';
import { TrackingWork } from '../threads/tracking-work.ts';

let tracking: TrackingWork | undefined;

const fitFace: FaceFitter = (picture) => {
  if (!tracking) {
    tracking = new TrackingWork();
    tracking.loadTrackers([{ model: openModel('face68'), settings: { wanted: 'largest' } }]);
  }
  return tracking.track(greyOf(picture), { boxes: [] })[0]![0];
};

/** A mesh that is ready to be photographed. With `ignoreLabels`, its landmarks are lifted even if it has some. */
export async function openHead(file: MeshFile, scan: ScanOptions = {}): Promise<Head & { lifted: boolean }> {
  const renderer = new MeshRenderer(await readTexturedMesh(file, scan));
  const landmarks = scan.ignoreLabels ? undefined : await readMeshLandmarks(file, scan);
  return { ...headOf(renderer, landmarks, fitFace), lifted: !landmarks };
}
