import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import sharp from 'sharp';
import type { Shape3D } from '../../src/core/head-geometry/rigid-fit.ts';
import { Random } from '../../src/core/random.ts';
import type { GreyImage } from '../../src/core/records/frame.ts';
import type { Shape } from '../../src/core/shapes/shape.ts';
import { renderHead } from '../../src/core/synthesis/meshes/head.ts';
import { writeLabel, type Labelled } from './pictures.ts';
import { lifted, placeSolid } from './shapes-3d.ts';
import type { ViewSynthesiser } from './view-synthesiser.ts';

const SIZE = 208;
const PITCH_CHANGE = 16;

/** Photographs of labelled faces, turned farther than they were taken. */
export class SynthesisedViews {
  readonly faces: Labelled[] = [];
  readonly random = new Random(1);
  private readonly synthesiser: ViewSynthesiser;

  constructor(synthesiser: ViewSynthesiser) {
    this.synthesiser = synthesiser;
  }

  /** Writes `STEM-N.jpg` for a yaw in each of `bands`, on the side that the face already looks to. */
  async add(
    stem: string,
    { photo, label, solid }: { photo: GreyImage; label: Shape; solid: Shape3D },
    bands: readonly (readonly [number, number])[],
  ): Promise<void> {
    const { random } = this;
    const fit = placeSolid(solid, label);
    const head = this.synthesiser.headOf(photo, lifted(label, solid, fit), fit);
    mkdirSync(dirname(stem), { recursive: true });
    for (const [i, [from, to]] of bands.entries()) {
      const yaw = Math.sign(fit.pose.yaw) * (from + (to - from) * random.unit());
      const pitch = fit.pose.pitch + random.within(PITCH_CHANGE);
      const { picture, landmarks } = renderHead(head, { yaw, pitch, roll: 0 }, SIZE, random);
      const face = { path: `${stem}-${i + 1}.jpg`, ...landmarks };
      await sharp(picture.pixels, { raw: picture })
        .toColourspace('b-w')
        .jpeg({ quality: 90 })
        .toFile(face.path);
      writeLabel(face);
      this.faces.push(face);
    }
  }
}
