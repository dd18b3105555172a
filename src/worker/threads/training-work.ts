import { ViolaJones } from '../../core/detection/viola-jones.ts';
import { TrainingWorker } from '../../core/models/sdm/train/training-worker.ts';
import type { TaskResult, Task, Workspace } from '../../core/models/sdm/train/tasks.ts';
import { faceLoader, type StoredFaces } from '../training/face-store.ts';
import { loadHaarCascades, loadKernels } from '../resources.ts';

export class TrainingWork {
  private member!: TrainingWorker;

  joinTraining(memory: WebAssembly.Memory, workspace: Workspace, faces: StoredFaces): void {
    const kernels = loadKernels(memory);
    this.member = new TrainingWorker(
      kernels,
      new ViolaJones(kernels, loadHaarCascades()),
      workspace,
      faceLoader(faces),
    );
  }

  train(task: Task): TaskResult {
    return this.member.run(task);
  }
}
