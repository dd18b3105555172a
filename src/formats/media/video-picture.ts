import {
  AV_PIX_FMT_GRAY8,
  AV_PIX_FMT_GRAY16LE,
  AV_PIX_FMT_RGB24,
  AVCOL_PRI_UNSPECIFIED,
  AVCOL_RANGE_JPEG,
  AVCOL_SPC_BT2020_NCL,
  AVCOL_SPC_BT709,
  AVCOL_SPC_RESERVED,
  AVCOL_SPC_UNSPECIFIED,
  AVCOL_SPC_YCGCO,
  AVCOL_TRC_UNSPECIFIED,
  type AVColorSpace,
  type AVPixelFormat,
} from 'node-av/constants';
import { avGetPixFmtName, FFmpegError, Frame, type SoftwareScaleContext } from 'node-av/lib';
import { stretchedLevels } from './levels.ts';
import { lumaPlane } from './luma-plane.ts';
import { checkSize, type Channels, type Raster, type Size } from './raster.ts';

/** Infrared and machine-vision cameras record in these, and seldom fill their range. */
const DEEP = /^(gray(1[0246]|f32)|gbra?p(16|f32)|(rgb|bgr)48|bayer_.{4}16)/;

/** The scaler refuses the other matrices, of which BT.2020's variants come last. Luma means the same in all. */
function nearestMatrix(matrix: AVColorSpace): AVColorSpace {
  if (matrix === AVCOL_SPC_RESERVED) return AVCOL_SPC_UNSPECIFIED;
  if (matrix === AVCOL_SPC_YCGCO) return AVCOL_SPC_BT709;
  return matrix > AVCOL_SPC_BT2020_NCL ? AVCOL_SPC_BT2020_NCL : matrix;
}

async function converted(
  picture: Frame,
  size: Size,
  format: AVPixelFormat,
  scaler: SoftwareScaleContext,
): Promise<Buffer> {
  const result = new Frame();
  result.alloc();
  try {
    Object.assign(result, size, { format, colorRange: AVCOL_RANGE_JPEG });
    // Tones are kept as they are coded, and the scaler refuses some transfer curves even then.
    for (const frame of [picture, result]) {
      frame.colorPrimaries = AVCOL_PRI_UNSPECIFIED;
      frame.colorTrc = AVCOL_TRC_UNSPECIFIED;
    }
    picture.colorSpace = nearestMatrix(picture.colorSpace);
    // The scaler refuses to turn an interlaced picture into one that is not.
    result.flags = picture.flags;
    FFmpegError.throwIfError(await scaler.scaleFrame(result, picture), 'converting its colours');
    return result.toBuffer();
  } finally {
    result.free();
  }
}

/** Converts to full-range grey or RGB of the given size, by the picture's own colour range and matrix. */
export async function rasterOfPicture(
  picture: Frame,
  size: Size,
  wanted: Channels,
  scaler: SoftwareScaleContext,
): Promise<Raster> {
  checkSize(size);
  const unscaled = size.width === picture.width && size.height === picture.height;
  const luma = wanted === 'luma' && unscaled && lumaPlane(picture);
  if (luma) return luma;
  const channels = wanted === 3 ? 3 : 1;
  if (DEEP.test(avGetPixFmtName(picture.format as AVPixelFormat) ?? '')) {
    const { buffer, byteOffset, length } = await converted(picture, size, AV_PIX_FMT_GRAY16LE, scaler);
    const pixels = stretchedLevels(new Uint16Array(buffer, byteOffset, length / 2), 65_535);
    if (pixels) return { ...size, channels: 1, pixels };
  }
  const format = channels === 1 ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_RGB24;
  return { ...size, channels, pixels: await converted(picture, size, format, scaler) };
}
