import { ViolaJones } from '../../core/detection/viola-jones.ts';
import { Member } from '../../core/training/member.ts';
import type { Solution, Task, Workspace } from '../../core/training/tasks.ts';
import { faceLoader, type StoredFaces } from '../training/face-store.ts';
import { loadHaarCascades, loadKernels } from '../resources.ts';

export class TrainingWork {
  private member!: Member;

  joinTraining(memory: WebAssembly.Memory, workspace: Workspace, faces: StoredFaces): void {
    const kernels = loadKernels(memory);
    this.member = new Member(
      kernels,
      new ViolaJones(kernels, loadHaarCascades()),
      workspace,
      faceLoader(faces),
    );
  }

  train(task: Task): Solution {
    return this.member.run(task);
  }
}
