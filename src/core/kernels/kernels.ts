import { createMemory, Heap } from './heap.ts';

type Kernel = (...values: number[]) => number;

/** The exports of `assembly/index.ts`, where their parameters are described. */
export type Routines = Record<
  | 'expandRange'
  | 'halve'
  | 'warp'
  | 'gradients'
  | 'softVotes'
  | 'octantVotes'
  | 'poolChannels'
  | 'blurChannels'
  | 'describeGrids'
  | 'hardVotes'
  | 'describeMaxBlocks'
  | 'interleaveSamples'
  | 'accumulateGram'
  | 'applyRegressor'
  | 'flowMoments'
  | 'rootedGradients'
  | 'multiplyAdd'
  | 'factorBlock'
  | 'forwardSubstitute'
  | 'backSubstitute'
  | 'integrate'
  | 'scanCascade'
  | 'normaliseCells'
  | 'shadeCells'
  | 'scanWindows'
  | 'standardise'
  | 'gatherLevels'
  | 'applyGroups'
  | 'adamStep',
  Kernel
>;

/** One thread's SIMD routines, and the heap that their operands live in. */
export interface Kernels extends Routines {
  heap: Heap;
}

export function createKernels(
  module: WebAssembly.Module,
  memory: WebAssembly.Memory = createMemory(),
): Kernels {
  const routines = new WebAssembly.Instance(module, { env: { memory } }).exports as Routines;
  return { ...routines, heap: new Heap(memory) };
}
