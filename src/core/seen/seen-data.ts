import type { Frame } from '../records/frame.ts';
import type { ModelCard, PublicSet, Route, SeenData, SeenSubject } from '../records/model-card.ts';
import { PictureIndex } from './picture-index.ts';
import { publicSetOf, publicSetsIn } from './public-sets.ts';
import { subjectAt, subjectListedAs } from './subject-origin.ts';

/** How a model has seen a frame. */
export interface Seen extends Route {
  /** This very picture, other pictures of its subject, or only a subject of the same name in other data. */
  what: 'picture' | 'subject' | 'name';
}

/** Whether a score on the frame would be optimistic. A shared subject name alone only earns a note. */
export function isSeen(seen: Seen | undefined): boolean {
  return seen !== undefined && seen.what !== 'name';
}

/** The more certain of two answers, or else the first. */
export function moreCertain(a: Seen | undefined, b: Seen | undefined): Seen | undefined {
  const rank = (seen?: Seen): number => (seen ? ['name', 'subject', 'picture'].indexOf(seen.what) : -1);
  return rank(b) > rank(a) ? b : a;
}

/** Lists all that a model has seen. One that was trained in format 1 records only the names of its subjects. */
export function seenData({ seen = [], subjects, adaptations, terms = '' }: ModelCard): SeenData[] {
  const own = { teacher: false, subjects: [], pictures: [] };
  const listed: SeenData[] = seen.some(({ teacher }) => !teacher)
    ? []
    : [{ ...own, step: 'training', subjects: subjects.map(subjectListedAs) }];
  const adapted = adaptations.map(({ images }): SeenData => ({
    ...own,
    step: 'adaptation',
    pictures: images,
  }));
  const bundled: SeenData = { ...own, step: 'training', publicSets: publicSetsIn(terms) };
  return [...adapted, ...listed, ...seen, bundled].filter(
    (data) => data.publicSets?.length || data.subjects.length + data.pictures.length > 0,
  );
}

/** Drops the record, which can be megabytes long, for lists and reports. */
export function withoutSeen({ seen: _seen, ...card }: ModelCard): ModelCard {
  return card;
}

/** One entry for each route, with nothing listed twice. */
export function mergeSeen(data: readonly SeenData[]): SeenData[] {
  const routes = Map.groupBy(data, ({ step, teacher }) => `${step} ${teacher}`);
  return Array.from(routes.values(), (parts) => ({
    ...parts[0]!,
    subjects: [
      ...new Map(parts.flatMap(({ subjects }) => subjects.map((one) => [keyOf(one), one]))).values(),
    ],
    pictures: [...new Set(parts.flatMap(({ pictures }) => pictures))],
    ...(parts.some(({ publicSets }) => publicSets) && {
      publicSets: [...new Set(parts.flatMap(({ publicSets = [] }) => publicSets))],
    }),
  }));
}

function keyOf({ name, origin }: SeenSubject): string {
  return `${origin} ${name}`;
}

type Located = Pick<Frame, 'subject' | 'media'>;

/** Collects a model's training pictures as they are read. */
export class TrainingRecord {
  private readonly subjects = new Map<string, SeenSubject>();
  private readonly pictures = new Set<string>();

  add({ subject: name, media }: Located, key: string): void {
    this.pictures.add(key);
    if (name === undefined) return;
    const subject = subjectAt(name, media.path);
    this.subjects.set(keyOf(subject), subject);
  }

  get card(): Pick<ModelCard, 'subjects' | 'seen'> {
    const subjects = [...this.subjects.values()];
    return {
      subjects: [...new Set(subjects.map(({ name }) => name))],
      seen: [{ step: 'training', teacher: false, subjects, pictures: [...this.pictures] }],
    };
  }
}

/** Answers whether a model has seen a frame or its subject, and how. */
export class SeenIndex {
  private readonly pictures: { index: PictureIndex; seen: Seen }[] = [];
  private readonly names = new Map<string, Seen>();
  private readonly subjects = new Map<string, Seen>();
  private readonly publicSets = new Map<PublicSet | undefined, Seen>();

  constructor(data: readonly SeenData[]) {
    for (const { pictures, subjects, publicSets = [], ...route } of data.toReversed()) {
      for (const set of publicSets) this.publicSets.set(set, { ...route, what: 'picture' });
      if (pictures.length > 0)
        this.pictures.unshift({ index: new PictureIndex(pictures), seen: { ...route, what: 'picture' } });
      for (const subject of subjects) {
        this.subjects.set(keyOf(subject), { ...route, what: 'subject' });
        this.names.set(subject.name, { ...route, what: 'name' });
      }
    }
  }

  /**
   * A training picture also identifies its subject, whatever they are called here. So callers ask about every
   * frame once, and then again for the final answers.
   */
  of({ subject: name, media }: Located, pictureKey?: string): Seen | undefined {
    const hits = this.pictures.flatMap(({ index, seen }) =>
      pictureKey && index.find(pictureKey, media) ? seen : [],
    );
    const inPublicSet = this.publicSets.get(publicSetOf(media.path));
    if (inPublicSet) return hits[0] ?? inPublicSet;
    if (name === undefined) return hits[0];
    const key = keyOf(subjectAt(name, media.path));
    const trained = hits.find(({ step }) => step === 'training');
    if (trained && !this.subjects.has(key)) this.subjects.set(key, { ...trained, what: 'subject' });
    // A name that was recorded without its origin matches that name in any dataset.
    const subject = this.subjects.get(key) ?? this.subjects.get(keyOf({ name }));
    return hits[0] ?? subject ?? this.names.get(name);
  }
}
