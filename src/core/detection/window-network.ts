import type { Pyramid } from '../image/pyramid.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { Perceptron, type Layer, type PerceptronData } from '../networks/perceptron.ts';
import type { Affine } from '../shapes/affine.ts';
import { canvasToImage, CELL_FEATURES, DenseHog, windowLength, type Window } from './dense-hog.ts';

/** A perceptron on a window of cells. */
export interface WindowNetworkData extends PerceptronData<number[]> {
  window: Window;
}

/** A network, loaded into one thread's kernels. */
export class WindowNetwork {
  readonly window: Window;
  private readonly kernels: Kernels;
  private readonly hog: DenseHog;
  private readonly perceptron: Perceptron;

  constructor(kernels: Kernels, data: WindowNetworkData) {
    this.kernels = kernels;
    this.window = data.window;
    this.hog = new DenseHog(kernels);
    this.perceptron = new Perceptron(kernels, data);
  }

  /** Gives the outputs for the window at `frame`. They are valid until the next call. */
  predict(pyramid: Pyramid, frame: Affine): Float32Array {
    const { kernels, hog: cells, window } = this;
    using _ = kernels.heap.scope();
    const features = kernels.heap.reserve(windowLength(window));
    const canvas = cells.reserveCanvas(window.side, window.side);
    pyramid.warp(canvasToImage(canvas, frame, window.span), canvas);
    cells.describeWindow(canvas, window, features);
    return this.perceptron.apply(features);
  }

  /**
   * For a network with one hidden layer and one output: scores `columns` (an odd number) by `rows` windows,
   * a cell apart and centred on `frame`. The scores last until the caller's heap scope ends.
   */
  scan(pyramid: Pyramid, frame: Affine, columns: number, rows: number): Float32Array {
    const { kernels, hog: cells, window } = this;
    const { heap } = kernels;
    const [hidden, output] = this.perceptron.layers as [Layer, Layer];
    const [width, height] = [columns + window.side - 1, rows + window.side - 1];
    const scores = heap.zeros(Float32Array, columns * rows);
    using _ = heap.scope();
    const canvas = cells.reserveCanvas(width, height);
    const features = heap.reserve(CELL_FEATURES * width * height);
    const scratch = heap.reserve(windowLength(window) + hidden.values.byteLength);
    pyramid.warp(canvasToImage(canvas, frame, window.span), canvas);
    cells.describe(canvas, features);
    // prettier-ignore
    kernels.scanWindows(features, width, height, window.side, hidden.weights, hidden.scales, hidden.biases, hidden.values.length, output.weights, scratch, scores.byteOffset);
    const bias = heap.view(Float32Array, output.biases, 1)[0]!;
    for (let i = 0; i < scores.length; i++) scores[i]! += bias;
    return scores;
  }
}
