import type { View } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import type { Box } from '../shapes/shape.ts';
import type { Wanted } from '../tracking/face-finder.ts';
import type { FaceFitter, FittedFace } from '../tracking/fitter.ts';
import { changedCells, CUT, movement, type Glance } from './glance.ts';
import { CONFIDENT, inSamePlace, Track, type Sighting } from './track.ts';

/** Likeness that tells a person wherever they turn up. */
const ALIKE = 0.7;
/** What being near a track's last place adds to it. */
const NEARNESS = 0.6;
/** Below this likeness something is coming over the face, and it may be another. */
const DISTURBED = 0.6;
/** Frames for which a lost face is sought in its last place, and after which a newcomer may take the lead. */
const PATIENCE = 50;
/** Lost faces that are remembered. */
const REMEMBERED = 16;
/** Frames between searches of the whole picture, which cost ten to a hundred times as much as following. */
const SEARCH_EVERY = { lost: 3, doubtful: 15, disturbed: 50, calm: 250 };
/** So many changed cells of a glance may be a face that has come in. */
const NEWS = 3;

type Sightings = Map<Track, Sighting>;

/** Follows the faces of one video. The lead is the largest face at first, and then stays the same person. */
export class Follower {
  private readonly kernels: Kernels;
  private readonly fitter: FaceFitter;
  private readonly wanted: Wanted;
  /** The lead, then the others as they came. Those are followed even when unwanted, so as not to be taken for it. */
  private tracks: Track[] = [];
  private last: Glance | undefined;
  private searched: Glance | undefined;
  private sinceSearch = 0;

  constructor(kernels: Kernels, fitter: FaceFitter, wanted: Wanted) {
    this.kernels = kernels;
    this.fitter = fitter;
    this.wanted = wanted;
  }

  /** The lead's fit in the last frame, before steadying. */
  get lead(): FittedFace | undefined {
    return this.tracks[0]?.missing === 0 ? this.tracks[0].face : undefined;
  }

  /** With `boxes`, their faces replace those that were followed. */
  next(view: View, glance: Glance, boxes: readonly Box[]): FittedFace[] {
    if (boxes.length > 0) this.startFrom(view, boxes);
    else this.follow(view, glance);
    this.last = glance;
    return this.tracks
      .slice(0, this.wanted === 'largest' ? 1 : undefined)
      .filter(({ missing }) => missing === 0)
      .map(({ steadied }) => steadied);
  }

  private startFrom(view: View, boxes: readonly Box[]): void {
    this.tracks = this.fitter
      .inBoxes(view, boxes, this.wanted)
      .map((face) => new Track(this.kernels, view, face));
    for (const track of this.tracks) track.proven = true;
  }

  private follow(view: View, glance: Glance): void {
    const seen = this.fitFromLastFrame(view);
    const cut = !this.last || movement(this.last, glance) > CUT;
    if (cut && !seen.values().some(({ likeness }) => likeness >= DISTURBED)) {
      this.tracks = [];
      seen.clear();
    }
    const detected = new Set<Track>();
    this.sinceSearch++;
    const search = cut || this.sinceSearch >= this.searchInterval(seen, glance);
    const newcomers = search ? this.search(view, glance, seen, detected) : [];
    for (const track of this.tracks) track.advance(seen.get(track), detected.has(track));
    // Beside a real face, a doubtful one is most often no face.
    const choosy =
      this.tracks.some(({ proven }) => proven) || newcomers.some(({ confidence }) => confidence >= CONFIDENT);
    for (const face of newcomers) {
      if (!choosy || face.confidence >= CONFIDENT) this.tracks.push(new Track(this.kernels, view, face));
    }
    this.arrange();
  }

  private fitFromLastFrame(view: View): Sightings {
    const believed = this.tracks
      .filter(({ missing }, place) => place === 0 || missing < PATIENCE)
      .map((track) => [track, track.sight(view, this.fitter.follow(view, track.face))] as const)
      .filter(([track, sighting]) => track.believes(sighting));
    // When one person passes before another, both fits land on the nearer.
    const seen: Sightings = new Map();
    for (const [track, sighting] of believed.sort((a, b) => b[1].likeness - a[1].likeness)) {
      if (!seen.values().some(({ face }) => inSamePlace(face, sighting.face))) seen.set(track, sighting);
    }
    return seen;
  }

  private searchInterval(seen: Sightings, glance: Glance): number {
    const [lead] = this.tracks;
    const sighting = lead && seen.get(lead);
    if (this.tracks.some((track) => track.proven && track.missing === 0 && !seen.has(track))) return 1;
    const news = (): boolean => !this.searched || changedCells(this.searched, glance) >= NEWS;
    if (!sighting) {
      const urgent = seen.size === 0 || lead!.missing < PATIENCE;
      return urgent && news() ? SEARCH_EVERY.lost : SEARCH_EVERY.doubtful;
    }
    if (!lead.proven || sighting.face.confidence < CONFIDENT) return SEARCH_EVERY.doubtful;
    if (this.wanted === 'all' && news()) return SEARCH_EVERY.doubtful;
    return sighting.likeness < DISTURBED ? SEARCH_EVERY.disturbed : SEARCH_EVERY.calm;
  }

  /** Gives detected faces to the tracks that they belong to, and returns the rest, largest first. */
  private search(view: View, glance: Glance, seen: Sightings, detected: Set<Track>): FittedFace[] {
    this.searched = glance;
    this.sinceSearch = 0;
    const unclaimed = new Set(this.fitter.find(view, 'all'));
    const claim = (track: Track, sighting: Sighting): void => {
      seen.set(track, sighting);
      detected.add(track);
    };
    for (const face of unclaimed) {
      const [track, followed] = seen.entries().find(([, other]) => inSamePlace(face, other.face)) ?? [];
      if (!track || !followed) continue;
      const { confidence } = followed.face;
      claim(track, confidence < Math.min(CONFIDENT, face.confidence) ? track.sight(view, face) : followed);
      unclaimed.delete(face);
    }
    const score = ({ likeness, near }: Sighting): number => likeness + (near ? NEARNESS : 0);
    const matches = this.tracks
      .filter((track) => !detected.has(track) && (seen.get(track)?.face.confidence ?? 0) < CONFIDENT)
      .flatMap((track) => [...unclaimed].map((face) => ({ track, sighting: track.sight(view, face) })))
      .filter(({ track, sighting }) => (seen.has(track) ? sighting.likeness : score(sighting)) >= ALIKE)
      .sort((a, b) => score(b.sighting) - score(a.sighting));
    for (const { track, sighting } of matches) {
      if (!detected.has(track) && unclaimed.delete(sighting.face)) claim(track, sighting);
    }
    return [...unclaimed];
  }

  /** Notes who is seen beside the lead, passes the lead on if it is gone or was no face, and forgets. */
  private arrange(): void {
    const [lead, ...others] = this.tracks;
    if (!lead) return;
    const present = others.filter(({ missing }) => missing === 0);
    const sure = lead.missing === 0 && lead.face.confidence >= CONFIDENT;
    if (sure) for (const other of present) lead.companions.add(other);
    const heir = lead.proven
      ? lead.missing >= PATIENCE && present.find((other) => other.proven && !lead.companions.has(other))
      : !sure && present.find((other) => other.proven || lead.missing > 0);
    if (heir) this.tracks = [heir, lead, ...others.filter((other) => other !== heir)];
    const lost = this.tracks.slice(1).filter(({ missing }) => missing > 0);
    const forgotten = lost.sort((a, b) => a.missing - b.missing).slice(REMEMBERED);
    this.tracks = this.tracks.filter((track) => !forgotten.includes(track));
  }
}
