import type { Appearance } from '../../detection/recogniser.ts';
import { dot } from '../../linalg/dot.ts';
import type { FittedFace } from '../../models/interface/fitter.ts';
import { clamp } from '../../numbers.ts';
import type { Shape } from '../../shapes/shape.ts';
import { Person } from './person.ts';
import { CONFIDENT, extentOf, isNear, type Track } from './track.ts';

/** A new face has this many frames to be recognised in, since people seldom come back facing the camera. */
export const PROVISIONAL_FRAMES = 100;
/**
 * The likeness that makes a face somebody who is absent, anywhere or where they were last seen. A track keeps its
 * person down to `followed`, or to `interrupted` after a break. Strangers in one room reach about 0.5.
 */
export const LIKENESS = { anywhere: 0.66, inPlace: 0.62, interrupted: 0.56, followed: 0.25 };
/** A match must beat, by this much, the match with anybody who was seen beside that person. */
const MARGIN = 0.08;
/** Only a fit this confident can show that a track has passed to somebody else. A covered face is like nobody. */
const CLEAR = 0.8;
/** The frames between two looks at a face grow with a share of those in which it has been seen. */
const LOOK_PERIOD = { min: 2, share: 1 / 20, max: 30 };
/** Beyond this many, the absent people who were seen least are forgotten. */
const MAX_PEOPLE = 200;

/** Says who each track of one video is. When in doubt, it is somebody new. */
export class People {
  private readonly people = new Map<number, Person>();
  /** The ids of provisional people who were recognised. */
  private readonly unusedIds: number[] = [];
  private nextId = 0;
  private frame = 0;

  /** Takes up a person from an earlier run. */
  recall(id: number, shape: Shape, appearance: Appearance | undefined): Person {
    const person = this.people.get(id) ?? new Person(id, shape);
    this.people.set(id, person);
    this.nextId = Math.max(this.nextId, id + 1);
    person.shape = shape;
    person.frames += PROVISIONAL_FRAMES;
    if (appearance) person.learn(appearance);
    return person;
  }

  isProvisional(person: Person): boolean {
    return this.frame < person.provisionalUntil;
  }

  /** Gives each of a frame's tracks its person. For those just recognised, returns who they were taken for until now. */
  identify(
    tracks: readonly Track[],
    describe: (face: FittedFace) => Appearance | undefined,
  ): Map<Track, Person> {
    this.frame++;
    const looked = tracks.filter((track) => this.look(track, describe));
    const sure = tracks.filter(({ face, interrupted }) => face.confidence >= CONFIDENT && !interrupted);
    for (const { person } of sure) for (const other of sure) person!.seenWith.add(other.person!);
    const replaced = new Map<Track, Person>();
    const matches = looked
      .filter(({ person }) => this.isProvisional(person!))
      .flatMap((track) => this.matchOf(track) ?? [])
      .sort((a, b) => b.likeness - a.likeness);
    for (const { track, known } of matches) {
      if (known.seenWith.has(track.person!) || !this.people.has(known.id)) continue;
      if (track.person!.frames > 0) replaced.set(track, track.person!);
      this.merge(track.person!, known);
      track.person = known;
    }
    for (const { person, face } of tracks) {
      person!.frames++;
      person!.shape = extentOf(face);
    }
    return replaced;
  }

  /** Checks that a track is still its person, and learns their appearance. Returns whether it saw the face. */
  private look(track: Track, describe: (face: FittedFace) => Appearance | undefined): boolean {
    const { face, person, interrupted, appearance: last } = track;
    const period = clamp(LOOK_PERIOD.share * (person?.frames ?? 0), LOOK_PERIOD.min, LOOK_PERIOD.max);
    const isDue = ++track.sinceLook >= period || interrupted || !person;
    // A face that is never fitted well must still be known again, so a poor look is better than none.
    const isFit = face.confidence >= (person?.gallery.length && interrupted ? CLEAR : CONFIDENT) || !person;
    const appearance = isDue && isFit ? describe(face) : undefined;
    if (isDue && isFit) track.sinceLook = 0;
    if (person && appearance && face.confidence >= CLEAR) {
      const likeness = Math.max(person.likeness([appearance]), last ? dot(last, appearance) : -1);
      if (likeness < LIKENESS[interrupted ? 'interrupted' : 'followed']) track.person = undefined;
    }
    track.person ??= this.add(extentOf(face));
    if (appearance || track.person !== person) Object.assign(track, { appearance, interrupted: false });
    if (appearance) track.person.learn(appearance);
    return appearance !== undefined;
  }

  private add(shape: Shape): Person {
    const { people } = this;
    const person = new Person(this.unusedIds.sort((a, b) => a - b).shift() ?? this.nextId++, shape);
    if (people.values().some(({ frames }) => frames > 0))
      person.provisionalUntil = this.frame + PROVISIONAL_FRAMES;
    if (people.size >= MAX_PEOPLE) {
      const settled = [...people.values()].filter((one) => one.frames > 0 && !this.isProvisional(one));
      people.delete(settled.sort((a, b) => a.frames - b.frames)[0]?.id ?? -1);
    }
    people.set(person.id, person);
    return person;
  }

  private matchOf(track: Track): { track: Track; known: Person; likeness: number } | undefined {
    const person = track.person!;
    const scored = [...this.people.values()]
      .filter((known) => known !== person && known.frames > 0)
      .map((known) => ({ track, known, likeness: known.likeness(person.gallery) || -1 }))
      .sort((a, b) => b.likeness - a.likeness);
    // Somebody who is in the picture cannot be this face, however alike. Nor can somebody who came later.
    const free = scored.filter(
      ({ known }) => !known.seenWith.has(person) && known.provisionalUntil < person.provisionalUntil,
    );
    return free.find(({ known, likeness }) => {
      if (likeness < LIKENESS[isNear(known.shape, person.shape) ? 'inPlace' : 'anywhere']) return false;
      return !free.some(
        (rival) =>
          rival.known !== known && rival.known.seenWith.has(known) && rival.likeness > likeness - MARGIN,
      );
    });
  }

  private merge(provisional: Person, known: Person): void {
    this.people.delete(provisional.id);
    this.unusedIds.push(provisional.id);
    for (const entry of provisional.gallery) known.learn(entry);
    known.frames += provisional.frames;
    for (const other of this.people.values()) {
      if (!other.seenWith.has(provisional)) continue;
      other.seenWith.add(known);
      known.seenWith.add(other);
    }
  }
}
