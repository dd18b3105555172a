import { Random } from '../../src/core/random.ts';
import { Camera } from '../../src/core/synthesis/camera.ts';
import { Cast } from '../../src/core/synthesis/cast.ts';
import { choreograph } from '../../src/core/synthesis/motion.ts';
import { greyOf } from '../../src/formats/media/raster.ts';
import { readPortraitModel } from '../../src/formats/model/appearance-file.ts';
import { resourcePath } from '../../src/worker/resources.ts';

const portraits = readPortraitModel(resourcePath('sample', 'portraits.model'));

/** A generated clip: gives any frame, in grey, with its true points. */
export function filmed(person: number, size: number) {
  const subject = new Cast(portraits, 1).subject(person);
  const camera = new Camera(portraits, size);
  const random = new Random(1, person);
  const momentAt = choreograph(person, random);
  return (frame: number) => {
    const { pixels, labels } = camera.shoot(subject, momentAt(frame), random);
    return { image: greyOf({ width: size, height: size, channels: 3, pixels }), labels };
  };
}
