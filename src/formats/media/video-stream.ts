import { resolve } from 'node:path';
import { availableParallelism } from 'node:os';
import {
  AV_CODEC_ID_H264,
  AV_DISPOSITION_ATTACHED_PIC,
  AV_DISPOSITION_DEFAULT,
  AV_FRAME_FLAG_CORRUPT,
  AV_LOG_QUIET,
  AV_PKT_DATA_PALETTE,
  AVDISCARD_ALL,
  AVIO_FLAG_READ,
  AVERROR_EAGAIN,
  AVERROR_EOF,
  AVMEDIA_TYPE_VIDEO,
  AVSEEK_FLAG_BACKWARD,
} from 'node-av/constants';
import {
  Codec,
  CodecContext,
  Dictionary,
  FormatContext,
  Frame,
  InputFormat,
  IOContext,
  Log,
  Packet,
  type Stream,
} from 'node-av/lib';
import { InputError } from '../../core/errors.ts';
import { checkSize, MAX_PIXELS } from './raster.ts';

Log.setLevel(AV_LOG_QUIET);

/** Smaller pictures are decoded faster than their faces are fitted. */
const THREADED_PIXELS = 1280 * 720;
/**
 * Threads wait for one another's pictures, so it takes this many to keep two cores busy. Each holds pictures of its
 * own, and delays the first one after a seek.
 */
const THREADS = 5;

const NOT_A_VIDEO = 'it is not a video in a known format, or it is damaged';

/** Tells the container from the file's content alone. */
async function containerOf(url: string): Promise<InputFormat | null> {
  const file = new IOContext();
  if ((await file.open2(url, AVIO_FLAG_READ)) < 0) return null;
  return InputFormat.probeBuffer(file).finally(() => file.closep());
}

function isPictureTrack(stream: Stream): boolean {
  return (
    stream.codecpar.codecType === AVMEDIA_TYPE_VIDEO && !stream.hasDisposition(AV_DISPOSITION_ATTACHED_PIC)
  );
}

/**
 * The packets and pictures of a file's video track. Packets are numbered from 0 in the order in which they
 * are stored, and a picture's `pts` is the number of its packet, since a file's own times may be absent.
 */
export class VideoStream {
  readonly packet = new Packet();
  /** The number of the packet that was read last. */
  packetNumber = -1;
  readonly format: FormatContext;
  readonly track: Stream;
  private readonly codec: Codec;
  private decoder: CodecContext | undefined;
  /** Whether `packet` has been read but not yet decoded. */
  private pending = false;
  threads = 1;
  /** Whether threads have met damage. They hide it in ways that vary from run to run, so they give no more pictures. */
  private needsOneThread = false;

  private constructor(format: FormatContext, track: Stream, codec: Codec) {
    this.format = format;
    this.track = track;
    this.codec = codec;
    this.packet.alloc();
  }

  static async open(path: string): Promise<VideoStream> {
    const url = `file:${resolve(path)}`;
    const container = await containerOf(url);
    if (!container?.name) throw new InputError(NOT_A_VIDEO);
    const format = new FormatContext();
    // A playlist opens whatever its text names, so these options keep it from opening any address or video.
    const options = Dictionary.fromObject({ protocol_whitelist: 'file', format_whitelist: container.name });
    try {
      if ((await format.openInput(url, container, options)) < 0) throw new InputError(NOT_A_VIDEO);
      for (const { codecpar } of format.streams.filter(isPictureTrack))
        if (codecpar.width > 0) checkSize(codecpar);
      // Some containers have no header, and name their tracks only as they are read.
      await format.findStreamInfo();
      const tracks = format.streams.filter(isPictureTrack);
      const track = tracks.find((one) => one.hasDisposition(AV_DISPOSITION_DEFAULT)) ?? tracks[0];
      if (!track) throw new InputError('it has no video track');
      for (const stream of format.streams) if (stream.index !== track.index) stream.discard = AVDISCARD_ALL;
      const codec = Codec.findDecoder(track.codecpar.codecId);
      if (!codec) throw new InputError('its video codec is not supported');
      return new VideoStream(format, track, codec);
    } catch (error) {
      await format.closeInput();
      throw error;
    } finally {
      options.free();
    }
  }

  /** Call before decoding. It applies to large H.264, whose decoder reports damage from every thread. */
  useThreads(): this {
    const { codecId, width, height } = this.track.codecpar;
    const limit = Math.floor(Number(process.env.LINEAMENT_THREADS));
    const cores = limit || availableParallelism();
    if (codecId === AV_CODEC_ID_H264 && width * height >= THREADED_PIXELS && cores > 1)
      this.threads = limit ? Math.min(THREADS, limit + 1) : THREADS;
    return this;
  }

  /** Reads the next packet; false at the end of the file, or where it is cut off. */
  readPacket(): boolean {
    do {
      this.packet.unref();
      if (this.format.readFrameSync(this.packet) < 0) return false;
    } while (this.packet.streamIndex !== this.track.index || this.packet.size === 0);
    this.packetNumber++;
    return true;
  }

  /** Tells the current packet from all others, however it was reached. */
  packetIdentity(): string {
    return `${this.packet.pos} ${this.packet.pts}`;
  }

  /** Returns a pixel's width over its height. As in players, the container's value comes before the codec's. */
  pixelAspect(picture: Frame): number {
    const stated = [this.track, picture].map(({ sampleAspectRatio: { num, den } }) => num / den);
    return stated.find((aspect) => aspect > 0 && Number.isFinite(aspect)) ?? 1;
  }

  /** Lands on some packet near `time`; the caller must work out its number. */
  async seek(time: bigint): Promise<boolean> {
    return (await this.format.seekFrame(this.track.index, time, AVSEEK_FLAG_BACKWARD)) >= 0;
  }

  /** Starts decoding afresh at the current packet. */
  decodeFromHere(palette?: Buffer): void {
    if (palette) this.packet.addSideData(AV_PKT_DATA_PALETTE, palette);
    this.decoder?.flushBuffers();
    this.pending = true;
  }

  /** Decodes the next picture in presentation order, which the caller frees, or gives undefined after the last. */
  async nextPicture(): Promise<Frame | undefined> {
    const decoder = (this.decoder ??= await this.openDecoder());
    const picture = new Frame();
    picture.alloc();
    while (!this.needsOneThread) {
      // Sending a packet does the decoding, so this has only to hand the picture over.
      let status = decoder.receiveFrameSync(picture);
      const flawed =
        status >= 0 && (picture.decodeErrorFlags !== 0 || picture.hasFlags(AV_FRAME_FLAG_CORRUPT));
      if (status === AVERROR_EOF || this.stopsThreads(flawed || (status < 0 && status !== AVERROR_EAGAIN)))
        break;
      if (status >= 0) return picture;
      if (this.pending || this.readPacket()) {
        this.pending = false;
        this.packet.pts = BigInt(this.packetNumber);
        // A packet that is refused gives no picture, and whoever asked for that one reports it.
        status = await decoder.sendPacket(this.packet);
      } else if ((status = await decoder.sendPacket(null)) === AVERROR_EOF) break;
      this.stopsThreads(status < 0);
    }
    picture.free();
    return undefined;
  }

  async close(): Promise<void> {
    this.decoder?.freeContext();
    this.packet.free();
    await this.format.closeInput();
  }

  private stopsThreads(damaged: boolean): boolean {
    return (this.needsOneThread ||= damaged && this.threads > 1);
  }

  private async openDecoder(): Promise<CodecContext> {
    const decoder = new CodecContext();
    decoder.allocContext3(this.codec);
    decoder.parametersToContext(this.track.codecpar);
    const { threads } = this;
    const strict = threads > 1 && { err_detect: 'explode' };
    const options = Dictionary.fromObject({ max_pixels: MAX_PIXELS, threads, ...strict });
    const status = await decoder.open2(this.codec, options);
    options.free();
    if (status >= 0) return decoder;
    decoder.freeContext();
    throw new InputError('its video track cannot be decoded');
  }
}
