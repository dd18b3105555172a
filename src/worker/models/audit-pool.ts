import { pMapIterable } from 'p-map';
import type { Listed } from '../../contracts/review.ts';
import { InputError } from '../../core/errors.ts';
import { withEntry, type Frame, type GreyImage, type Skipped } from '../../core/records/frame.ts';
import type { SdmModel } from '../../core/models/sdm/fit/model.ts';
import { customSchemes } from '../../core/shapes/schemes.ts';
import { skippedFrame, type Decoded } from '../decoded-frames.ts';
import { ThreadPool, type RemoteThread } from '../threads/pool.ts';
import { openAnyModel } from './model-store.ts';

export function listed({ id, name, media }: Frame): Listed {
  const file = withEntry(name, media.entry);
  return { id, file, frame: media.frame === undefined ? undefined : media.frame + 1 };
}

/** Of a model with several views, the frontal one. */
export function openReviewer(name: string): SdmModel {
  const model = openAnyModel(name);
  if (!('kind' in model)) return model;
  if (model.kind === 'views') return model.views[0]!.model;
  throw new InputError(`${name}: An appearance model gives no confidence. Choose an SDM.`);
}

/** Shows pictures to one model, on every thread. */
export class AuditPool implements AsyncDisposable {
  private readonly pool = new ThreadPool('review');
  private readonly model: SdmModel;
  private readonly skipped: Skipped[];
  private readonly loading: Promise<void>[] = [];

  /** Pictures that cannot be read are added to `skipped`. */
  constructor(model: SdmModel, skipped: Skipped[]) {
    this.model = model;
    this.skipped = skipped;
  }

  /** In the frames' order. */
  async *map<Item extends Frame, Seen>(
    frames: AsyncIterable<Decoded<GreyImage, Item>>,
    see: (thread: RemoteThread<'review'>, image: GreyImage, frame: Item) => Promise<Seen>,
  ): AsyncGenerator<{ frame: Item; result: Seen }> {
    const { pool, loading } = this;
    const lookAt = async (
      decoded: Decoded<GreyImage, Item>,
      number: number,
    ): Promise<{ frame: Item; result: Seen }[]> => {
      if ('fault' in decoded) {
        this.skipped.push(skippedFrame(decoded));
        return [];
      }
      const thread = pool.thread(number);
      await (loading[number % pool.size] ??= thread.load(this.model, customSchemes()));
      return [{ frame: decoded.frame, result: await see(thread, decoded.image, decoded.frame) }];
    };
    for await (const looked of pMapIterable(frames, lookAt, { concurrency: 3 * pool.size })) yield* looked;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.pool[Symbol.asyncDispose]();
  }
}
