import { LRUCache } from 'lru-cache';
import { SoftwareScaleContext, type Frame } from 'node-av/lib';
import { InputError } from '../../core/errors.ts';
import type { Channels, Raster } from './raster.ts';
import { centredIn, sizeWithin, upright } from './video-geometry.ts';
import { videoIndex, type Keyframe, type VideoIndex } from './video-index.ts';
import { rasterOfPicture } from './video-picture.ts';
import { VideoStream } from './video-stream.ts';

/** Pictures just decoded are kept, for stepping back and for reads that arrive out of turn. */
const RECENT = { frames: 32, pixels: 40_000_000 };

/** A frame is tried from this many earlier keyframes before it counts as damaged. */
const REFRESH_KEYFRAMES = 3;
/** H.264 shows a frame at most this many packets out of turn. */
const MAX_REORDERING = 16;

/** Reads any frame of one video as decoding from the start would give it. It serves one read at a time. */
export class VideoReader {
  private readonly path: string;
  private readonly index: VideoIndex;
  private stream: VideoStream;
  private readonly scaler = new SoftwareScaleContext();
  private readonly recent = new LRUCache<number, Frame>({
    max: RECENT.frames,
    maxSize: RECENT.pixels,
    // The size is capped, so that the cache never refuses a picture.
    sizeCalculation: ({ width, height }) => Math.min(width * height, RECENT.pixels / 2),
    dispose: (picture) => picture.free(),
  });
  /** The frame that the decoder gave last; undefined if it must be positioned first. */
  private position: number | undefined;

  private constructor(path: string, index: VideoIndex, stream: VideoStream) {
    this.path = path;
    this.index = index;
    this.stream = stream;
    this.scaler.allocContext();
  }

  static async open(path: string): Promise<VideoReader> {
    return new VideoReader(path, await videoIndex(path), (await VideoStream.open(path)).useThreads());
  }

  async read(frame: number, channels: Channels): Promise<Raster> {
    const picture = await this.picture(frame);
    const { size, displayMatrix } = this.index;
    // As in a player's window, a video keeps the size that it starts with.
    const shape = (picture.width * this.stream.pixelAspect(picture)) / picture.height;
    const raster = await rasterOfPicture(picture, sizeWithin(size, shape), channels, this.scaler);
    const shown = upright({ ...centredIn(size, raster), stored: size.stored }, displayMatrix);
    return raster.limitedRange ? { ...shown, limitedRange: true } : shown;
  }

  async close(): Promise<void> {
    this.recent.clear();
    this.scaler.freeContext();
    await this.stream.close();
  }

  private async picture(frame: number): Promise<Frame> {
    const { startOfFrame, frameOfPacket } = this.index;
    const start = startOfFrame[frame];
    if (!start) throw new InputError(`the video has only ${startOfFrame.length} frames`);
    if (this.recent.has(frame)) return this.recent.get(frame)!;

    const onTheWay =
      this.position !== undefined &&
      this.position < frame &&
      (start.packet <= this.stream.packetNumber + 1 || frame === this.position + 1);
    if (!onTheWay) await this.startAt(start);
    let picture = await this.decodeTo(frame);
    if (this.stream.threads > 1) {
      if (picture && (await this.isSound(picture, frame))) return picture;
      this.recent.clear();
      await this.reopen();
      this.position = undefined;
      return this.picture(frame);
    }

    // Some streams refresh the picture gradually, so their keyframes give nothing for a while.
    let earlier: Keyframe | undefined = start;
    for (let tries = onTheWay ? 0 : REFRESH_KEYFRAMES; !picture && tries > 0; tries--) {
      if (!(earlier = startOfFrame[frameOfPacket[earlier.packet]! - 1])) break;
      await this.startAt(earlier);
      picture = await this.decodeTo(frame);
    }
    if (!picture) throw new InputError('the frame is damaged');
    return picture;
  }

  /** A picture may be predicted from some that are shown later, so it is sound only once they have come undamaged. */
  private async isSound(picture: Frame, frame: number): Promise<boolean> {
    const packet = Number(picture.pts);
    const last = Math.max(...this.index.frameOfPacket.subarray(Math.max(0, packet - MAX_REORDERING), packet));
    return last <= frame || ((await this.decodeTo(last)) !== undefined && this.recent.has(frame));
  }

  private async decodeTo(frame: number): Promise<Frame | undefined> {
    for (let picture; (picture = await this.stream.nextPicture());) {
      const shown = this.index.frameOfPacket[Number(picture.pts)] ?? -1;
      // Frames from before the keyframe at which decoding began lack their references.
      if (shown <= this.position!) {
        picture.free();
        continue;
      }
      this.recent.set(shown, picture);
      this.position = shown;
      if (shown >= frame) return shown === frame ? picture : undefined;
    }
    this.position = undefined;
    return undefined;
  }

  /** The new stream decodes on one thread. */
  private async reopen(): Promise<void> {
    const reopened = await VideoStream.open(this.path);
    await this.stream.close();
    this.stream = reopened;
  }

  private async startAt(keyframe: Keyframe): Promise<void> {
    this.position = undefined;
    if (!(await this.seekBefore(keyframe))) await this.reopen();
    while (this.stream.packetNumber < keyframe.packet) {
      if (!this.stream.readPacket()) throw new InputError('the video is cut off');
    }
    this.stream.decodeFromHere(keyframe.palette);
    this.position = Math.max(0, this.index.frameOfPacket[keyframe.packet]!) - 1;
  }

  /** Containers seek only roughly, so the packet that is reached is looked up. Returns false if it overshot. */
  private async seekBefore(keyframe: Keyframe): Promise<boolean> {
    if (!(await this.stream.seek(keyframe.time))) return false;
    while (this.stream.readPacket()) {
      const landed = this.index.keyframes.get(this.stream.packetIdentity());
      if (!landed) continue;
      this.stream.packetNumber = landed.packet;
      return landed.packet <= keyframe.packet;
    }
    return false;
  }
}
