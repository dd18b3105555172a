import { poseOfShape } from '../../head-geometry/pose-from-landmarks.ts';
import { wholeFace } from '../../models/interface/fitter.ts';
import type { Scheme } from '../../shapes/scheme.ts';
import { changedCells, type FrameSignature } from './frame-signature.ts';
import { LIKENESS, type People } from './people.ts';
import type { Person } from './person.ts';
import { CONFIDENT, MAX_MISSED_FRAMES, type Track } from './track.ts';

/** Below this likeness, a face is surely not the primary person. Another camera, light or pose makes anybody less alike. */
const STRANGER = { sameView: 0.56, otherView: 0.25 };
/** In degrees of yaw and of pitch. */
const FRONTAL = 25;
/** Two frames show one scene if fewer than this share of their cells differ. */
const SAME_SCENE_CHANGE = 0.5;

/** The one person of a video who is followed if only one is wanted, and whom a tracker adapts to. */
export class PrimaryPerson {
  person: Person | undefined;
  private readonly people: People;
  /** Whether any of their fits was certain to be a face. */
  private confirmed = false;
  private scene: FrameSignature | undefined;
  private missing = 0;
  /** Those who were not recognised as the primary person, but may be. An edited video must not lose them. */
  private readonly standIns = new WeakSet<Person>();

  /** Those of them who have faced the camera. */
  private readonly seenFrontally = new WeakSet<Person>();
  private readonly scheme: Scheme;

  constructor(people: People, scheme: Scheme) {
    this.scheme = scheme;
    this.people = people;
  }

  choose(person: Person | undefined): void {
    this.person = person;
    this.confirmed = person !== undefined;
  }

  /** Takes up people from an earlier run, the first of whom was its primary person. */
  recall(people: readonly Person[], signature: FrameSignature): void {
    this.choose(this.person ?? people[0]);
    if (people.includes(this.person!)) this.scene = signature;
    for (const person of people) this.standIns.add(person);
  }

  isStranger(person: Person): boolean {
    return person !== this.person && (!this.standIns.has(person) || person.seenWith.has(this.person!));
  }

  /** Their track, or while they are absent the likeliest stand-in's. With `anybody`, they are replaced once gone. */
  trackAmong(present: readonly Track[], signature: FrameSignature, anybody = false): Track | undefined {
    let own = present.find(({ person }) => person === this.person);
    const isFalse = !this.confirmed && !(own && own.face.confidence >= CONFIDENT);
    if (isFalse && this.person) own = present.find(({ confirmed }) => confirmed) ?? own;
    if (isFalse || (anybody && this.missing >= MAX_MISSED_FRAMES)) own ??= present[0];
    if (own) {
      this.confirmed = own.confirmed || (this.confirmed && own.person === this.person);
      [this.person, this.scene, this.missing] = [own.person, signature, 0];
      return own;
    }
    this.missing++;
    const { person: primary, scene = signature, people, standIns } = this;
    const isSameScene = changedCells(scene, signature) < SAME_SCENE_CHANGE * signature.length;
    const candidates = present
      .filter(({ person }) => !person!.seenWith.has(primary!))
      .map((track) => ({ track, person: track.person!, likeness: primary!.likeness(track.person!.gallery) }));
    for (const { track, person, likeness } of candidates) {
      if (anybody || likeness >= LIKENESS.inPlace) standIns.add(person);
      else if (!people.isProvisional(person)) continue;
      // A profile has no likeness, and gets the benefit of the doubt.
      else if (likeness < STRANGER[isSameScene && this.hasFacedCamera(track) ? 'sameView' : 'otherView'])
        standIns.delete(person);
      else standIns.add(person);
    }
    return candidates
      .filter(({ person }) => standIns.has(person) || people.isProvisional(person))
      .sort((a, b) => (b.likeness || 0) - (a.likeness || 0))[0]?.track;
  }

  private hasFacedCamera({ person, face }: Track): boolean {
    const pose = face.confidence >= CONFIDENT && poseOfShape(...wholeFace(face, this.scheme));
    if (pose && Math.max(Math.abs(pose.yaw), Math.abs(pose.pitch)) < FRONTAL) this.seenFrontally.add(person!);
    return this.seenFrontally.has(person!);
  }
}
