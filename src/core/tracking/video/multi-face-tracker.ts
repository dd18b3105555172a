import type { WantedFaces } from '../../detection/face-selection.ts';
import type { Recogniser } from '../../detection/recogniser.ts';
import type { WarpedImage } from '../../features/face-features.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import { wholeFace, type FaceFitter, type FittedFace } from '../../models/interface/fitter.ts';
import type { Scheme } from '../../shapes/scheme.ts';
import { longerSide, type Box } from '../../shapes/shape.ts';
import { CUT_MOTION, motionBetween, type FrameSignature } from './frame-signature.ts';
import { People } from './people.ts';
import type { Person } from './person.ts';
import { PrimaryPerson } from './primary-person.ts';
import { SearchSchedule } from './search-schedule.ts';
import {
  CONFIDENT,
  extentOf,
  inSamePlace,
  MAX_MISSED_FRAMES,
  OCCLUDED_SIMILARITY,
  Track,
  type Observation,
  type Observations,
} from './track.ts';

/** At this similarity a detection is matched to a track, wherever it is in the picture. */
const REIDENTIFY_SIMILARITY = 0.7;
/** This is added to the similarity of a detection near the track's last position. */
const PROXIMITY_BONUS = 0.6;
/** A certain face counts as this much larger, since a doubtful primary person may have to be replaced. */
const CERTAINTY_BONUS = 1.2;

export interface Identity {
  id: number;
  /**
   * Set while the face may yet be recognised as somebody seen before (see settled-ids.ts). A `stranger` is, so far,
   * not the one person who is wanted.
   */
  provisional?: 'unknown' | 'stranger';
  /** In the frame in which a face is recognised: the provisional id that it had. */
  formerId?: number;
}

export interface VideoSettings {
  wanted: WantedFaces;
  /** When the primary person has gone, whoever comes next becomes it. */
  anybody?: boolean;
  scheme: Scheme;
  recogniser: Recogniser;
}

function isPresent({ missing }: Track): boolean {
  return missing === 0;
}

/** Tracks the faces of one video. The primary person is the largest face at first, and then stays the same. */
export class MultiFaceTracker {
  /** Whether only one face is wanted, and somebody else has been seen. */
  othersSeen = false;
  private readonly kernels: Kernels;
  private readonly fitter: FaceFitter;
  private readonly settings: VideoSettings;
  private readonly people = new People();
  private readonly primary: PrimaryPerson;
  private readonly schedule: SearchSchedule;
  /** The primary person's comes first. The others are tracked even if unwanted, so that they are not mistaken for it. */
  private tracks: Track[] = [];
  private lastSignature: FrameSignature | undefined;

  constructor(kernels: Kernels, fitter: FaceFitter, settings: VideoSettings) {
    this.kernels = kernels;
    this.fitter = fitter;
    this.settings = settings;
    this.primary = new PrimaryPerson(this.people, settings.scheme);
    this.schedule = new SearchSchedule(settings.wanted, settings.scheme);
  }

  /** The primary person's fit in the last frame, before smoothing. */
  get primaryFace(): (FittedFace & Identity) | undefined {
    const [track] = this.tracks;
    const { person } = this.primary;
    return person && track?.missing === 0 && track.person === person
      ? { ...track.face, id: person.id }
      : undefined;
  }

  /** Says that frames were skipped. With `anew`, the next frame's largest face becomes the primary person. */
  interrupt(anew = false): void {
    this.tracks = [];
    this.lastSignature = undefined;
    if (anew) this.primary.choose(undefined);
  }

  /** Learns the people of a frame that an earlier run tracked. */
  recall(image: WarpedImage, signature: FrameSignature, stored: readonly (FittedFace & Identity)[]): void {
    const { recogniser, scheme } = this.settings;
    // A run keeps only the model's own points.
    const faces = stored.map((face) => ({ ...face, whole: this.fitter.follow(image, face).whole }));
    const people = faces.map((face) =>
      this.people.recall(face.id, extentOf(face), recogniser.describe(image, ...wholeFace(face, scheme))),
    );
    for (const person of people) for (const other of people) person.seenWith.add(other);
    this.tracks = faces.map((face, i) =>
      Object.assign(new Track(this.kernels, image, face), { person: people[i] }),
    );
    this.lastSignature = signature;
    this.primary.recall(people, signature);
  }

  /** If `boxes` are given, their faces replace the tracked ones, and the largest is the primary person. */
  next(image: WarpedImage, signature: FrameSignature, boxes: readonly Box[]): (FittedFace & Identity)[] {
    const { people, primary } = this;
    const { wanted, anybody, recogniser, scheme } = this.settings;
    if (boxes.length > 0) this.startFrom(image, boxes);
    else this.follow(image, signature);
    this.lastSignature = signature;
    const replaced = people.identify(this.tracks.filter(isPresent), (face) =>
      recogniser.describe(image, ...wholeFace(face, scheme)),
    );
    for (const [track, former] of replaced) if (former === primary.person) primary.choose(track.person);
    if (boxes.length > 0) primary.choose(this.tracks[0]?.person);
    // Somebody who was recognised may have left a lost or doubtful track behind, which is the older.
    const doubt = (track: Track): number => track.missing + Number(track.interrupted);
    const tracks = Array.from(
      Map.groupBy(this.tracks, ({ person }) => person).values(),
      (own) => own.toReversed().sort((a, b) => doubt(a) - doubt(b))[0]!,
    );
    const present = tracks.filter(isPresent);
    // A stranger who was just recognised is given once more, to settle their earlier frames.
    const main =
      primary.trackAmong(present, signature, anybody) ?? present.find((track) => replaced.has(track));
    const first = tracks.find(({ person }) => person === primary.person);
    const lead = main && !primary.isStranger(main.person!) ? main : first;
    this.tracks = [
      ...new Set(
        [lead ?? [], first ?? [], tracks.filter(({ missing }) => missing < MAX_MISSED_FRAMES)].flat(),
      ),
    ];
    const isOne = wanted === 'largest';
    this.othersSeen ||= isOne && present.some((track) => track !== main && track.confirmed);
    const standing = (person: Person): Identity['provisional'] =>
      isOne && primary.isStranger(person) ? 'stranger' : people.isProvisional(person) ? 'unknown' : undefined;
    return this.tracks
      .filter((track) => (isOne ? track === main : isPresent(track)))
      .map((track) => ({
        ...track.smoothed,
        id: track.person!.id,
        provisional: standing(track.person!),
        formerId: replaced.get(track)?.id,
      }));
  }

  private startFrom(image: WarpedImage, boxes: readonly Box[]): void {
    const earlier = new Set(this.tracks.filter(({ missing }) => missing === 0));
    this.tracks = this.fitter.inBoxes(image, boxes, this.settings.wanted).map((face) => {
      const before = earlier.values().find((track) => inSamePlace(track.face, face));
      earlier.delete(before!);
      const { person, appearance } = before ?? {};
      return Object.assign(new Track(this.kernels, image, face), {
        person,
        appearance,
        confirmed: true,
        sinceLook: Infinity,
      });
    });
  }

  private follow(image: WarpedImage, signature: FrameSignature): void {
    const observed = this.fitFromLastFrame(image);
    const cut = !this.lastSignature || motionBetween(this.lastSignature, signature) > CUT_MOTION;
    if (cut && !observed.values().some(({ similarity }) => similarity >= OCCLUDED_SIMILARITY)) {
      this.tracks = [];
      observed.clear();
    }
    const search = this.schedule.next({ cut, signature, size: image.pyramid }, this.tracks, observed);
    const found = search ? this.fitter.find(image, 'all', search === 'whole' ? undefined : search) : [];
    // In a group, the faces that were found make a doubtful one of their size likely.
    if (cut && found.length > 1) {
      const more = this.fitter.find(image, 'all', { known: found.map((face) => this.schedule.headOf(face)) });
      found.push(...more.filter((face) => !found.some((other) => inSamePlace(face, other))));
    }
    const detected = new Set<Track>();
    const newFaces = this.assign(image, found, observed, detected);
    for (const track of this.tracks) track.update(observed.get(track), detected.has(track), cut);
    // Next to a real face, an unconfident detection is usually false.
    const requireConfidence =
      this.tracks.some(({ confirmed }) => confirmed) ||
      newFaces.some(({ confidence }) => confidence >= CONFIDENT);
    const added = newFaces
      .filter(({ confidence }) => !requireConfidence || confidence >= CONFIDENT)
      .map((face) => new Track(this.kernels, image, face));
    const rank = ({ face, confirmed }: Track): number =>
      longerSide(face.box) * (confirmed ? CERTAINTY_BONUS : 1);
    this.tracks.push(...added.sort((a, b) => rank(b) - rank(a)));
  }

  private fitFromLastFrame(image: WarpedImage): Observations {
    const accepted = this.tracks
      .map((track) => [track, track.observe(image, this.fitter.follow(image, track.face))] as const)
      .filter(([track, observation]) => track.accepts(observation));
    // When one person passes before another, both fits land on the nearer.
    const observed: Observations = new Map();
    for (const [track, observation] of accepted.sort((a, b) => b[1].similarity - a[1].similarity)) {
      if (!observed.values().some(({ face }) => inSamePlace(face, observation.face)))
        observed.set(track, observation);
    }
    return observed;
  }

  /** Assigns detected faces to their tracks, and returns the rest, largest first. */
  private assign(
    image: WarpedImage,
    found: FittedFace[],
    observed: Observations,
    detected: Set<Track>,
  ): FittedFace[] {
    const unassigned = new Set(found);
    const assign = (track: Track, observation: Observation): void => {
      observed.set(track, observation);
      detected.add(track);
    };
    for (const face of unassigned) {
      const [track, followed] = observed.entries().find(([, other]) => inSamePlace(face, other.face)) ?? [];
      if (!track || !followed) continue;
      const isBetter = followed.face.confidence < Math.min(CONFIDENT, face.confidence);
      assign(track, isBetter ? track.observe(image, face) : followed);
      unassigned.delete(face);
    }
    const score = ({ similarity, near }: Observation): number => similarity + (near ? PROXIMITY_BONUS : 0);
    const evidence = (track: Track, observation: Observation): number =>
      observed.has(track) ? observation.similarity : score(observation);
    const matches = this.tracks
      .filter((track) => !detected.has(track) && (observed.get(track)?.face.confidence ?? 0) < CONFIDENT)
      .flatMap((track) => [...unassigned].map((face) => ({ track, observation: track.observe(image, face) })))
      .filter(({ track, observation }) => evidence(track, observation) >= REIDENTIFY_SIMILARITY)
      .sort((a, b) => score(b.observation) - score(a.observation));
    for (const { track, observation } of matches) {
      if (!detected.has(track) && unassigned.delete(observation.face)) assign(track, observation);
    }
    return [...unassigned];
  }
}
