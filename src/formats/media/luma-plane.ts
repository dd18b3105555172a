import { AVCOL_RANGE_JPEG, type AVPixelFormat } from 'node-av/constants';
import { avGetPixFmtName, type Frame } from 'node-av/lib';
import type { Raster } from './raster.ts';

/** Copies a picture's luma as it is coded, or gives undefined if it has no such plane of 8 bits. */
export function lumaPlane(picture: Frame): Raster | undefined {
  const format = avGetPixFmtName(picture.format as AVPixelFormat) ?? '';
  const { width, height } = picture;
  const stride = picture.linesize[0]!;
  if (!/^(?:gray|yuvj?4\d\dp)$/.test(format) || stride < width) return undefined;
  using borrowed = picture.clone()!;
  const planes = borrowed.data!;
  const { buffer, byteOffset } = planes[0]!;
  // Every byte is written below, so clearing them first would be wasted.
  const pixels = new Uint8Array(Buffer.allocUnsafeSlow(width * height).buffer);
  const [rows, length] = stride === width ? [1, pixels.length] : [height, width];
  for (let y = 0; y < rows; y++)
    pixels.set(new Uint8Array(buffer, byteOffset + y * stride, length), y * width);
  // V8 counts these views as memory of its own, and would collect all its garbage every few pictures.
  for (const plane of planes) (plane.buffer as ArrayBuffer).transfer(0);
  const limitedRange = format.startsWith('yuv4') && picture.colorRange !== AVCOL_RANGE_JPEG;
  return { width, height, channels: 1, pixels, limitedRange };
}
