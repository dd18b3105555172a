// The kernels allocate nothing and keep no state, so threads can share one memory.
// Each may read or write up to 64 bytes past the end of a buffer; the heap leaves that room.
export { expandRange, halve, gradients } from './image';
export { warp } from './warp';
export { softVotes, poolChannels, blurChannels, describeGrids } from './soft-hog';
export { octantVotes } from './octant-votes';
export { hardVotes, describeMaxBlocks } from './max-hog';
export { interleaveSamples, accumulateGram, applyRegressor } from './integer-products';
export { flowMoments, rootedGradients } from './flow';
export { multiplyAdd } from './multiply';
export { factorBlock, forwardSubstitute, backSubstitute } from './triangular';
export { integrate, scanCascade } from './haar';
export {
  normaliseCells,
  shadeCells,
  scanWindows,
  standardise,
  gatherLevels,
  applyGroups,
  adamStep,
} from './network';
