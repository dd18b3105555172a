import type { Pyramid } from '../image/pyramid.ts';
import type { Kernels } from '../kernels/kernels.ts';
import type { Affine } from '../shapes/affine.ts';
import { canvasToImage, CELL_FEATURES, Cells, windowLength, type Window } from './cells.ts';

/** A perceptron on a window of cells, with rectified hidden layers. */
export interface NetworkData {
  window: Window;
  /** A row of signed bytes and a scale for each unit. The units are a multiple of four. */
  first: { weights: Uint8Array; scales: number[]; biases: number[] };
  /** A row of weights for each input. */
  further: { weights: number[]; biases: number[] }[];
}

interface Layer {
  weights: number;
  biases: Float32Array;
  values: Float32Array;
}

/** A network, loaded into one thread's kernels. */
export class Network {
  readonly window: Window;
  private readonly kernels: Kernels;
  private readonly cells: Cells;
  private readonly scales: number;
  private readonly layers: Layer[];

  constructor(kernels: Kernels, { window, first, further }: NetworkData) {
    const { heap } = kernels;
    this.kernels = kernels;
    this.window = window;
    this.cells = new Cells(kernels);
    this.scales = heap.copy(Float32Array, first.scales).byteOffset;
    this.layers = [first, ...further].map(({ weights, biases }, index) => ({
      weights: (index === 0 ? heap.copy(Uint8Array, weights) : heap.copy(Float32Array, weights)).byteOffset,
      biases: heap.copy(Float32Array, biases),
      values: heap.zeros(Float32Array, biases.length),
    }));
  }

  /** The outputs for the window on `frame`. They last until the next call. */
  look(pyramid: Pyramid, frame: Affine): Float32Array {
    const { kernels, cells, window, layers } = this;
    using _ = kernels.heap.scope();
    const length = windowLength(window);
    const features = kernels.heap.reserve(length);
    const canvas = cells.reserveCanvas(window.side, window.side);
    pyramid.warp(canvasToImage(canvas, frame, window.span), canvas);
    cells.describeWindow(canvas, window, features);
    layers.forEach(({ weights, biases, values }, index) => {
      const inputs = layers[index - 1]?.values;
      values.set(biases);
      if (inputs)
        kernels.addRectified(inputs.byteOffset, inputs.length, weights, values.length, values.byteOffset);
      else kernels.applyRegressor(weights, this.scales, values.length, length, features, values.byteOffset);
    });
    return layers.at(-1)!.values;
  }

  /**
   * For a network with one hidden layer and one output: scores `columns` (an odd number) by `rows` windows,
   * a cell apart and centred on `frame`. The scores last until the caller's heap scope ends.
   */
  scan(pyramid: Pyramid, frame: Affine, columns: number, rows: number): Float32Array {
    const { kernels, cells, window } = this;
    const { heap } = kernels;
    const [hidden, output] = this.layers as [Layer, Layer];
    const [width, height] = [columns + window.side - 1, rows + window.side - 1];
    const scores = heap.zeros(Float32Array, columns * rows);
    using _ = heap.scope();
    const canvas = cells.reserveCanvas(width, height);
    const features = heap.reserve(CELL_FEATURES * width * height);
    const scratch = heap.reserve(windowLength(window) + hidden.values.byteLength);
    pyramid.warp(canvasToImage(canvas, frame, window.span), canvas);
    cells.describe(canvas, features);
    // prettier-ignore
    kernels.scanWindows(features, width, height, window.side, hidden.weights, this.scales, hidden.biases.byteOffset, hidden.values.length, output.weights, scratch, scores.byteOffset);
    const bias = output.biases[0]!;
    for (let i = 0; i < scores.length; i++) scores[i]! += bias;
    return scores;
  }
}
