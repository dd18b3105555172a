import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { learnFromLabels, type Example } from '../../core/adaptation/labelled-update.ts';
import { ViolaJones } from '../../core/detection/viola-jones.ts';
import { Sweep, type SweepSettings, type Trial } from '../../core/experiment/sweep.ts';
import { plainView } from '../../core/features/face-features.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import type { Quantised } from '../../core/linalg/quantised.ts';
import type { GreyImage, Prediction } from '../../core/records/frame.ts';
import { Cascade } from '../../core/sdm/cascade.ts';
import type { Model, StageData } from '../../core/sdm/model.ts';
import type { Shape } from '../../core/shapes/shape.ts';
import { Tracker, type Shot, type TrackerSettings } from '../../core/tracking/tracker.ts';
import { Member } from '../../core/training/member.ts';
import type { Solution, Task, Workspace } from '../../core/training/tasks.ts';
import { faceLoader, type StoredFaces } from '../models/face-store.ts';
import { loadHaarCascades, loadKernels } from '../resources.ts';

export interface TrackerSpec {
  model: Model;
  settings: TrackerSettings;
}

/** What a job can ask of one thread. A thread serves one job, and never decodes. */
export class Thread {
  private member!: Member;
  private tracking!: { pyramid: Pyramid; trackers: Tracker[] };
  private sweep!: Sweep;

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

  loadTrackers(specs: TrackerSpec[]): void {
    const kernels = loadKernels();
    const detector = new ViolaJones(kernels, loadHaarCascades());
    const trackers = specs.map(({ model, settings }) => new Tracker(kernels, detector, model, settings));
    this.tracking = { pyramid: new Pyramid(kernels), trackers };
  }

  /** Each tracker's faces. */
  track(image: GreyImage, shot: Shot): Prediction[][] {
    const view = plainView(this.tracking.pyramid.load(image));
    return this.tracking.trackers.map((tracker) => tracker.track(view, shot));
  }

  adaptedStages(): StageData[] {
    return this.tracking.trackers[0]!.stages;
  }

  learnFromLabels(model: Model, stage: number, examples: Example[], seed: number): Quantised {
    const kernels = loadKernels();
    return learnFromLabels(kernels, new Cascade(kernels, model), new Pyramid(kernels), {
      stage,
      examples,
      seed,
    });
  }

  loadSweep(model: Model, settings: SweepSettings): void {
    const kernels = loadKernels();
    this.sweep = new Sweep(kernels, new ViolaJones(kernels, loadHaarCascades()), model, settings);
  }

  startSubject(): void {
    this.sweep.startSubject();
  }

  learnInSweep(trial: Trial): boolean {
    return this.sweep.learn(trial);
  }

  fitInSweep(trial: Trial): Shape[] | undefined {
    return this.sweep.fit(trial);
  }
}

expose(new Thread(), nodeEndpoint(parentPort!));
