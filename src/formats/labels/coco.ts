import { z } from 'zod';
import { InputError } from '../../core/errors.ts';
import type { Face } from '../../core/records/frame.ts';
import { Spool } from '../spool.ts';
import { readJsonItems, shaped } from './json.ts';
import {
  emptyShape,
  faceOf,
  facesOrFault,
  frameIndex,
  namesFace,
  statedGrid,
  type DocumentFormat,
  type Grid,
} from './label-format.ts';
import { orderPoints, type PointOrder } from './point-names.ts';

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
const ofImage = z.object({ image_id: id });
const category = z.object({ id, name: extra(z.string()), keypoints: z.array(id).nullish() });

const annotation = z.object({
  category_id: id.nullish(),
  keypoints: z.array(z.number().nullable()).nullish(),
  bbox: z.array(z.number()).nullish(),
  iscrowd: z.unknown().optional(),
});

type Categories = Map<Id, { name?: string; order: PointOrder }>;

function faceFrom(record: unknown, categories: Categories): Face {
  const { category_id: categoryId, keypoints, bbox, iscrowd } = shaped(annotation, record, 'An annotation');
  if (iscrowd) return {};
  const kind = categories.get(categoryId ?? '');
  const values = keypoints ?? [];
  if (values.length === 0 && !namesFace(kind?.name)) return {};
  const expected = kind?.order.count || Math.ceil(values.length / 3);
  if (values.length > 0 && values.length !== 3 * expected) {
    throw new InputError(`An annotation has ${values.length} keypoint values where ${3 * expected} belong.`);
  }
  const positions = [...(kind?.order.positions.values() ?? [])];
  const points = emptyShape(values.length / 3);
  const hidden: number[] = [];
  for (let i = 0; 3 * i < values.length; i++) {
    const position = positions[i] ?? i;
    const x = values[3 * i];
    const y = values[3 * i + 1];
    const visibility = values[3 * i + 2];
    if (typeof x !== 'number' || typeof y !== 'number' || !visibility || visibility < 0) continue;
    points[2 * position] = x;
    points[2 * position + 1] = y;
    if (visibility === 1) hidden.push(position);
  }
  const [x = 0, y = 0, width = 0, height = 0] = bbox ?? [];
  return faceOf(points, { name: kind?.name, hidden, box: { x, y, width, height } });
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
    const categories: Categories = new Map();
    let grid: Grid | undefined;
    for (const [list, key, item] of readJsonItems(path)) {
      const what = `${list}[${key}]`;
      if (list === 'info' && key === 'description') grid = statedGrid(item);
      else if (list === 'annotations') annotations.file(shaped(ofImage, item, what).image_id, item);
      else if (list === 'images') {
        const record = shaped(image, item, what);
        if (imageIds.has(record.id)) throw new InputError('Two of its images have the same id.');
        imageIds.add(record.id);
        images.add(record);
      } else if (list === 'categories') {
        const record = shaped(category, item, what);
        const names = record.keypoints?.map(String) ?? [];
        const distinct = new Set(names).size === names.length;
        const order = orderPoints(distinct ? names : names.map((_, i) => String(i)), true);
        categories.set(record.id, { name: record.name, order });
      }
      yield undefined;
    }

    for (const { id: key, file_name: file, path: location, video_frame: frame, ...details } of images) {
      const records = annotations.under(key);
      const faces = facesOrFault(() => records.map((record) => faceFrom(record, categories)));
      yield { file, path: location, labels: { ...faces, ...details, grid, frame: frameIndex(frame) } };
    }
    for (const key of annotations.keys()) {
      if (!imageIds.has(key)) yield { file: `image_id ${key}`, labels: { faces: [] } };
    }
  },
};
