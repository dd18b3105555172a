import { AV_PIX_FMT_GRAY8, AV_PIX_FMT_RGB24, AVCOL_RANGE_JPEG } from 'node-av/constants';
import { FFmpegError, Frame, type SoftwareScaleContext } from 'node-av/lib';
import { checkSize, type Raster } from './raster.ts';

/** Converts to full-range grey or RGB by the picture's own colour range and matrix. */
export async function rasterOfPicture(
  picture: Frame,
  channels: 1 | 3,
  scaler: SoftwareScaleContext,
): Promise<Raster> {
  const { width, height } = picture;
  checkSize({ width, height });
  const converted = new Frame();
  converted.alloc();
  try {
    converted.width = width;
    converted.height = height;
    converted.format = channels === 1 ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_RGB24;
    converted.colorRange = AVCOL_RANGE_JPEG;
    converted.colorPrimaries = picture.colorPrimaries;
    converted.colorTrc = picture.colorTrc;
    // The scaler refuses to turn an interlaced picture into one that is not.
    converted.flags = picture.flags;
    FFmpegError.throwIfError(await scaler.scaleFrame(converted, picture), 'converting its colours');
    return { width, height, channels, pixels: converted.toBuffer() };
  } finally {
    converted.free();
  }
}

/**
 * Applies a display matrix, which sends the stored pixel (x, y) to (a x + c y, b x + d y), rounded to the
 * nearest quarter turn or mirror image.
 */
export function upright(raster: Raster, displayMatrix: Buffer | null): Raster {
  if (!displayMatrix || displayMatrix.length < 36) return raster;
  const [a, b, c, d] = [0, 4, 12, 16].map((at) => displayMatrix.readInt32LE(at)) as [
    number,
    number,
    number,
    number,
  ];
  const turned = Math.abs(b) > Math.abs(a);
  const xBackwards = (turned ? b : a) < 0;
  const yBackwards = (turned ? c : d) < 0;
  if (!turned && !xBackwards && !yBackwards) return raster;

  const { width, height, channels, pixels } = raster;
  const [xStep, yStep] = turned ? [height, 1] : [1, width];
  const shown = new Uint8Array(pixels.length);
  for (let y = 0, from = 0; y < height; y++) {
    const row = (yBackwards ? height - 1 - y : y) * yStep;
    for (let x = 0; x < width; x++) {
      const to = channels * (row + (xBackwards ? width - 1 - x : x) * xStep);
      for (let channel = 0; channel < channels; channel++) shown[to + channel] = pixels[from++]!;
    }
  }
  return { width: turned ? height : width, height: turned ? width : height, channels, pixels: shown };
}
