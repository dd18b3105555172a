import type { WantedFaces } from '../../detection/face-selection.ts';
import { headBox, headFrameAround } from '../../detection/head.ts';
import { frontalFrame } from '../../detection/recogniser.ts';
import type { SearchFocus } from '../../detection/search-focus.ts';
import type { Size } from '../../shapes/pixel-aspect.ts';
import { wholeFace, type FittedFace } from '../../models/interface/fitter.ts';
import { angleOf, compose, similarity, type Affine } from '../../shapes/affine.ts';
import type { Scheme } from '../../shapes/scheme.ts';
import { changedRegions } from './changed-regions.ts';
import { changedCells, type FrameSignature } from './frame-signature.ts';
import { CONFIDENT, MAX_MISSED_FRAMES, OCCLUDED_SIMILARITY, type Observations, type Track } from './track.ts';

/** The frames between searches of the whole picture, which cost ten to a hundred times as much as tracking. */
const WHOLE_PERIOD = { lost: 3, unconfident: 15, occluded: 50, stable: 480 };
/** The frames between searches of what has changed. */
const FOCUSED_PERIOD: Record<WantedFaces, number> = { all: 15, largest: 60 };
/** If this many cells of the frame signature change, a face may have entered. */
const MIN_CHANGED_CELLS = 3;

/** Decides when and where a video's frames are searched for faces. */
export class SearchSchedule {
  private readonly wanted: WantedFaces;
  private readonly scheme: Scheme;
  /** Each cell as it was when last searched. */
  private searched: FrameSignature | undefined;
  private sinceWhole = 0;
  private sinceAny = 0;
  private sinceCut = 0;

  constructor(wanted: WantedFaces, scheme: Scheme) {
    this.scheme = scheme;
    this.wanted = wanted;
  }

  /** The search that this frame gets, if any. The primary track comes first in `tracks`. */
  next(
    { cut, signature, size }: { cut: boolean; signature: FrameSignature; size: Size },
    tracks: readonly Track[],
    observed: Observations,
  ): 'whole' | SearchFocus | undefined {
    this.sinceCut = cut ? 0 : this.sinceCut + 1;
    this.sinceAny++;
    const isFollowed = (track: Track): boolean =>
      track.confirmed && (observed.get(track)?.face.confidence ?? 0) >= CONFIDENT;
    const heads = (some: Track[]): Affine[] =>
      some.map((track) => this.headOf((observed.get(track) ?? track).face));
    if (cut || !this.searched || ++this.sinceWhole >= this.wholePeriod(tracks, observed, signature)) {
      this.searched = signature.slice();
      this.sinceWhole = this.sinceAny = 0;
      return !cut && tracks.length > 0 && tracks.every(isFollowed) ? { known: heads([...tracks]) } : 'whole';
    }
    if (this.sinceAny < FOCUSED_PERIOD[this.wanted]) return undefined;
    this.sinceAny = 0;
    const known = heads(tracks.filter(isFollowed));
    const doubtful = heads(tracks.filter((track) => !isFollowed(track))).map((frame) => headBox({ frame }));
    const followed = known.map((frame) => headBox({ frame }));
    return { known, includes: changedRegions(this.searched, signature, size, { followed, doubtful }) };
  }

  headOf(face: FittedFace): Affine {
    const [shape, scheme] = wholeFace(face, this.scheme);
    const frontal = frontalFrame(shape, scheme);
    return compose(headFrameAround(shape), similarity(1, frontal ? angleOf(frontal) : 0));
  }

  private wholePeriod(tracks: readonly Track[], observed: Observations, signature: FrameSignature): number {
    const [primary] = tracks;
    const observation = primary && observed.get(primary);
    if (tracks.some((track) => track.confirmed && track.missing === 0 && !observed.has(track))) return 1;
    if (!observation) {
      const urgent = observed.size === 0 || primary!.missing < MAX_MISSED_FRAMES;
      const hasChanged = changedCells(this.searched!, signature) >= MIN_CHANGED_CELLS;
      return urgent && hasChanged ? WHOLE_PERIOD.lost : WHOLE_PERIOD.unconfident;
    }
    if (!primary.confirmed || observation.face.confidence < CONFIDENT) return WHOLE_PERIOD.unconfident;
    const period = WHOLE_PERIOD[observation.similarity < OCCLUDED_SIMILARITY ? 'occluded' : 'stable'];
    // A hard face that keeps still may be missed at first, so a shot is searched again at doubling intervals.
    const early = Math.max(WHOLE_PERIOD.lost, this.sinceCut - this.sinceWhole);
    return this.wanted === 'all' ? Math.min(period, early) : period;
  }
}
