import type { Frame, Media, Skipped } from '../core/records/frame.ts';
import type { FrameSource, Job } from './job.ts';

export interface Picture {
  bytes: Uint8Array;
  contentType: string;
  /** Of the upright original, which landmarks refer to. */
  width: number;
  height: number;
  /** The width of its pixels over their height, if they are not square. */
  pixelAspect?: number;
}

export interface Fingerprint {
  id: number;
  /** Equal for exact duplicates. */
  digest: string;
  /** What a model's card calls the picture. */
  pictureDigest: string;
  /** 64 bits; near duplicates differ in few of them. */
  perceptualHash: bigint;
  /** Tells a copy from a photo that is only much alike. Null for a blank picture. */
  miniature: Int8Array | null;
}

export interface MediaJobs {
  /** An upright picture that a browser can show, no larger than `maxSide`. */
  picture: Job<{ media: Media; maxSide?: number }, Picture>;
  fingerprint: Job<{ source: FrameSource }, { skipped: Skipped[] }, Fingerprint, Frame>;
}
