import { availableParallelism } from 'node:os';
import { AV_CODEC_ID_MJPEG, AV_LOG_QUIET } from 'node-av/constants';
import { Codec, CodecContext, Dictionary, Frame, Log, Packet } from 'node-av/lib';
import type { BaselineJpeg } from './jpeg-layout.ts';
import { lumaPlane } from './luma-plane.ts';
import { exifTurn, turned } from './orientation.ts';
import { checkSize, type Raster } from './raster.ts';

Log.setLevel(AV_LOG_QUIET);

/** A decoder keeps its picture's memory for the next, so there are no more of them than can run at once. */
const slots: { decoder?: CodecContext; idle: Promise<unknown> }[] = Array.from(
  { length: availableParallelism() },
  () => ({ idle: Promise.resolve() }),
);
let reads = 0;

async function openDecoder(): Promise<CodecContext> {
  const codec = Codec.findDecoder(AV_CODEC_ID_MJPEG);
  const decoder = new CodecContext();
  decoder.allocContext3(codec);
  using options = Dictionary.fromObject({ threads: 1, err_detect: 'explode' });
  await decoder.open2(codec, options);
  return decoder;
}

async function decode(decoder: CodecContext, jpeg: BaselineJpeg): Promise<Raster | undefined> {
  using packet = new Packet();
  using picture = new Frame();
  packet.alloc();
  picture.alloc();
  packet.data = jpeg.coded;
  if ((await decoder.sendPacket(packet)) < 0 || decoder.receiveFrameSync(picture) < 0) return undefined;
  const luma = lumaPlane(picture);
  return luma && turned(luma, exifTurn(jpeg.orientation));
}

/** Decodes a JPEG's upright luma with FFmpeg, at a fraction of libvips' cost. Gives undefined if it finds any fault. */
export function jpegLuma(jpeg: BaselineJpeg): Promise<Raster | undefined> {
  checkSize(jpeg);
  const slot = slots[reads++ % slots.length]!;
  const result = slot.idle.then(async () => {
    const raster = await decode((slot.decoder ??= await openDecoder()), jpeg);
    // Nothing of a damaged file may reach the next.
    if (!raster) {
      slot.decoder.freeContext();
      slot.decoder = undefined;
    }
    return raster;
  });
  slot.idle = result.catch(() => {});
  return result;
}
