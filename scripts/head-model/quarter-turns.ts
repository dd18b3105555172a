import type { GreyImage } from '../../src/core/records/frame.ts';

/** Clockwise. */
export function quarterTurned(image: GreyImage, turns: number): GreyImage {
  if (turns === 0) return image;
  const { width, height } = image;
  const pixels = image.pixels.map(
    (_, at) => image.pixels[(height - 1 - (at % height)) * width + Math.floor(at / height)]!,
  );
  return quarterTurned({ width: height, height: width, pixels }, turns - 1);
}
