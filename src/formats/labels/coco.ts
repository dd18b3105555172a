import { z } from 'zod';
import { InputError } from '../../core/errors.ts';
import type { Face, Provenance } from '../../core/records/frame.ts';
import { Spool } from '../spool.ts';
import { isFaceBox, meaningOf, notAFace, wholeFaceTest, type LabelMeaning } from './face-labels.ts';
import { readJsonItems, shaped } from './json.ts';
import {
  emptyShape,
  faceOf,
  frameIndex,
  statedGrid,
  provenanceOf,
  withConfidence,
  labelsFrom,
  type DocumentFormat,
  type Grid,
  type ShapeReading,
} from './label-format.ts';
import { declaredOrder, type PointOrder } from './point-names.ts';

type Id = number | string;

/** 7 and "7" are one id. It is kept as a number, which takes less memory. */
const id = z.union([
  z.number(),
  z.string().transform((text): Id => (String(Number(text)) === text ? Number(text) : text)),
]);
/** Other tools put what they like under names that only our export relies on. */
const extra = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> => schema.optional().catch(undefined);

const image = z.object({
  id,
  file_name: z.string(),
  width: extra(z.number()),
  path: extra(z.string()),
  video_frame: extra(z.number()),
  entry: extra(z.string()),
  subject: extra(z.string()),
  sequence: extra(z.string()),
});
const category = z.object({
  id,
  name: extra(z.string()),
  keypoints: z.array(id).nullish(),
});

const keypoints = z.array(z.number().nullable()).nullish();
const bbox = z.array(z.number()).nullish();
/** These fields of an annotation are needed before the file has ended. */
const annotationHead = z.object({
  image_id: id,
  category_id: extra(id),
  keypoints: extra(z.custom<unknown[]>(Array.isArray)),
});
const annotation = z.object({
  category_id: id.nullish(),
  keypoints,
  bbox,
  iscrowd: z.unknown().optional(),
  // COCO-WholeBody keeps the body in `keypoints` and `bbox`, and the face in these.
  face_kpts: keypoints,
  face_box: bbox,
  face_valid: z.unknown().optional(),
  score: extra(z.number()),
  status: extra(z.string()),
  author: extra(z.string()),
});
type Annotation = z.infer<typeof annotation>;

const LABELLED_BUT_HIDDEN = 1;
const VISIBLE = 2;

/** What the whole file shows of one category's keypoints. */
interface Usage {
  count: number;
  hasVisible: boolean;
}

interface Category {
  name: string;
  order?: PointOrder;
  isFace: boolean;
  /** mmpose's face datasets give every point visibility 1. It means hidden only where 2 is used too. */
  marksHidden: boolean;
}

function categoriesOf(
  declared: Map<Id, z.infer<typeof category>>,
  usages: Map<Id, Usage>,
  ours: boolean,
): Map<Id, Category> {
  const meanings = new Map<Id, LabelMeaning>();
  const namesOf = (key: Id): string[] => declared.get(key)?.keypoints?.map(String) ?? [];
  for (const [key, { count }] of usages)
    if (count > 0) meanings.set(key, meaningOf(declared.get(key)?.name ?? '', count, namesOf(key)));
  const isFace = wholeFaceTest([...meanings.values()]);
  return new Map(
    Array.from(usages, ([key, { hasVisible }]) => {
      const names = namesOf(key);
      const distinct = new Set(names).size === names.length;
      const order =
        names.length > 0 ? declaredOrder(distinct ? names : names.map((_, i) => String(i))) : undefined;
      const name = declared.get(key)?.name ?? '';
      const meaning = meanings.get(key);
      return [
        key,
        { name, order, isFace: meaning !== undefined && isFace(meaning), marksHidden: ours || hasVisible },
      ];
    }),
  );
}

function faceFrom(
  values: NonNullable<Annotation['keypoints']>,
  sides: Annotation['bbox'],
  { name, order, marksHidden }: Partial<Category>,
): Face {
  const expected = order?.count ?? Math.ceil(values.length / 3);
  if (values.length > 0 && values.length !== 3 * expected) {
    throw new InputError(`An annotation has ${values.length} keypoint values where ${3 * expected} belong.`);
  }
  const positions = [...(order?.positions.values() ?? [])];
  const points = emptyShape(values.length / 3);
  const hidden: number[] = [];
  for (let i = 0; 3 * i < values.length; i++) {
    const position = positions[i] ?? i;
    const x = values[3 * i];
    const y = values[3 * i + 1];
    const visibility = values[3 * i + 2];
    if (typeof x !== 'number' || typeof y !== 'number' || !visibility || visibility < 0) continue;
    if (visibility > VISIBLE + 1)
      throw new InputError(
        `A keypoint has the visibility ${visibility}. Each needs x, y, and then 0, 1 or 2.`,
      );
    points[2 * position] = x;
    points[2 * position + 1] = y;
    if (marksHidden && visibility === LABELLED_BUT_HIDDEN) hidden.push(position);
  }
  const [x = 0, y = 0, width = 0, height = 0] = sides ?? [];
  return faceOf(points, { name, hidden, box: { x, y, width, height } });
}

/** In COCO only a model's results have a `score`. */
function makerOf({ status, author, score }: Annotation): Provenance {
  return { ...(score !== undefined && { status: 'predicted' }), ...provenanceOf(status, author) };
}

function readAnnotation(item: unknown, categories: Map<Id, Category>): ShapeReading {
  const record = shaped(annotation, item, 'An annotation');
  const kind = categories.get(record.category_id ?? '')!;
  const reading = (face: Face): ShapeReading => ({
    face: withConfidence(face, record.score),
    ...makerOf(record),
  });
  if (record.iscrowd) return { unused: 'An annotation of a crowd was not used.' };
  if (record.face_kpts) {
    if (!(record.face_valid ?? true)) return { unused: 'A person whose face_valid is false was not used.' };
    const unused = "A person's body, hands and feet were not used, only their face_kpts.";
    return { ...reading(faceFrom(record.face_kpts, record.face_box, {})), unused };
  }
  const values = record.keypoints ?? [];
  // Without a placed point, only its name shows that a box is a face's.
  const placed = values.some((value, i) => i % 3 === 2 && value);
  if (placed ? !kind.isFace : !isFaceBox(kind.name)) return { unused: notAFace('An annotation', kind.name) };
  return reading(faceFrom(values, record.bbox, kind));
}

export const coco: DocumentFormat = {
  name: 'COCO',
  extensions: ['json'],
  recognises: (head) =>
    !/^\s*\[/.test(head) &&
    /"(?:images|annotations|categories)"\s*:\s*\[/.test(head) &&
    /"(?:file_name|image_id|keypoints)"\s*:/.test(head),
  // The three lists may come in any order, so nothing is known of a picture until the file ends.
  *read(path) {
    using images = new Spool<z.infer<typeof image>>();
    using annotations = new Spool<unknown, Id>();
    const imageIds = new Set<Id>();
    const declared = new Map<Id, z.infer<typeof category>>();
    const usages = new Map<Id, Usage>();
    let grid: Grid | undefined;
    for (const [list, key, item] of readJsonItems(path)) {
      const what = `${list}[${key}]`;
      if (list === 'info' && key === 'description') grid = statedGrid(item);
      else if (list === 'annotations') {
        const {
          image_id: imageId,
          category_id: kind = '',
          keypoints: values = [],
        } = shaped(annotationHead, item, what);
        const { count = 0, hasVisible = false } = usages.get(kind) ?? {};
        usages.set(kind, {
          count: Math.max(count, Math.floor(values.length / 3)),
          hasVisible: hasVisible || values.some((value, i) => i % 3 === 2 && value === VISIBLE),
        });
        annotations.file(imageId, item);
      } else if (list === 'images') {
        const record = shaped(image, item, what);
        if (imageIds.has(record.id)) throw new InputError('Two of its images have the same id.');
        imageIds.add(record.id);
        images.add(record);
      } else if (list === 'categories') {
        const record = shaped(category, item, what);
        declared.set(record.id, record);
      }
      yield undefined;
    }

    const ours = grid !== undefined;
    const categories = categoriesOf(declared, usages, ours);
    for (const { id: key, file_name: file, path: location, video_frame: frame, ...details } of images) {
      const records = annotations.under(key);
      const faces = labelsFrom(() => records.map((record) => readAnnotation(record, categories)));
      const subject = details.subject ?? (ours ? null : undefined);
      yield {
        file,
        path: location,
        labels: { ...faces, ...details, subject, grid, frame: frameIndex(frame) },
      };
    }
    for (const key of annotations.keys()) {
      if (!imageIds.has(key)) yield { file: `image_id ${key}`, labels: { faces: [] } };
    }
  },
};
