import { kindNamed } from '../../core/models/registry.ts';
import { loadDetector } from '../models/detector.ts';
import { loadKernels } from '../resources.ts';
import { faceLoader, type StoredFaces } from '../training/face-store.ts';

export class TrainingWork {
  private worker!: { run(task: unknown): unknown };

  async join(kind: string, memory: WebAssembly.Memory, setup: unknown, faces: StoredFaces): Promise<void> {
    const kernels = loadKernels(memory);
    this.worker = await kindNamed(kind).train!.startThread!(
      kernels,
      loadDetector(kernels),
      setup,
      faceLoader(faces),
    );
  }

  run(task: unknown): unknown {
    return this.worker.run(task);
  }
}
