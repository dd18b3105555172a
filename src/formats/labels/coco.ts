import { z } from 'zod';
import { InputError } from '../../core/errors.ts';
import type { Face } from '../../core/records/frame.ts';
import { MAX_DOCUMENT_BYTES, readText } from '../text.ts';
import { parseJson, shaped } from './json.ts';
import {
  emptyShape,
  faceOf,
  facesOrFault,
  frameIndex,
  namesFace,
  statedGrid,
  type DocumentFormat,
  type Listing,
} from './label-format.ts';
import { orderPoints, type PointOrder } from './point-names.ts';

const id = z.union([z.number(), z.string()]).transform(String);
/** Other tools put what they like under names that only our export relies on. */
const extra = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> => schema.optional().catch(undefined);

const document = z.object({
  info: extra(z.object({ description: z.unknown() })),
  images: z.array(
    z.object({
      id,
      file_name: z.string(),
      width: extra(z.number()),
      path: extra(z.string()),
      video_frame: extra(z.number()),
      entry: extra(z.string()),
      subject: extra(z.string()),
      sequence: extra(z.string()),
    }),
  ),
  annotations: z.array(z.looseObject({ image_id: id })).default([]),
  categories: z
    .array(z.object({ id, name: extra(z.string()), keypoints: z.array(id).nullish() }))
    .default([]),
});

const annotation = z.object({
  category_id: id.nullish(),
  keypoints: z.array(z.number().nullable()).nullish(),
  bbox: z.array(z.number()).nullish(),
  iscrowd: z.unknown().optional(),
});

type Categories = Map<string, { name?: string; order: PointOrder }>;

function faceFrom(record: unknown, categories: Categories): Face {
  const { category_id: categoryId, keypoints, bbox, iscrowd } = shaped(annotation, record, 'An annotation');
  if (iscrowd) return {};
  const category = categories.get(categoryId ?? '');
  const values = keypoints ?? [];
  if (values.length === 0 && !namesFace(category?.name)) return {};
  const expected = category?.order.count || Math.ceil(values.length / 3);
  if (values.length > 0 && values.length !== 3 * expected) {
    throw new InputError(`An annotation has ${values.length} keypoint values where ${3 * expected} belong.`);
  }
  const positions = [...(category?.order.positions.values() ?? [])];
  const points = emptyShape(values.length / 3);
  const hidden: number[] = [];
  for (let i = 0; 3 * i < values.length; i++) {
    const position = positions[i] ?? i;
    const [x, y, visibility] = values.slice(3 * i, 3 * i + 3);
    if (typeof x !== 'number' || typeof y !== 'number' || !visibility || visibility < 0) continue;
    points.set([x, y], 2 * position);
    if (visibility === 1) hidden.push(position);
  }
  const [x = 0, y = 0, width = 0, height = 0] = bbox ?? [];
  return faceOf(points, { name: category?.name, hidden, box: { x, y, width, height } });
}

export const coco: DocumentFormat = {
  name: 'COCO',
  extensions: ['json'],
  recognises: (head) =>
    /^\s*\{/.test(head) &&
    /"(?:images|annotations|categories)"\s*:\s*\[/.test(head) &&
    /"(?:file_name|image_id|keypoints)"\s*:/.test(head),
  read(path) {
    const json = shaped(document, parseJson(readText(path, MAX_DOCUMENT_BYTES)), 'The file');
    const categories: Categories = new Map(
      json.categories.map(({ id: key, name, keypoints }) => {
        const names = keypoints ?? [];
        const distinct = new Set(names).size === names.length;
        return [key, { name, order: orderPoints(distinct ? names : names.map((_, i) => String(i)), true) }];
      }),
    );
    const imageIds = new Set(json.images.map((image) => image.id));
    if (imageIds.size < json.images.length) throw new InputError('Two of its images have the same id.');
    const records = Map.groupBy(json.annotations, (record) => record.image_id);
    const grid = statedGrid(json.info?.description);

    const listings = json.images.map((image): Listing => {
      const { width, entry, subject, sequence } = image;
      const faces = facesOrFault(() =>
        (records.get(image.id) ?? []).map((record) => faceFrom(record, categories)),
      );
      const labels = {
        ...faces,
        grid,
        width,
        entry,
        subject,
        sequence,
        frame: frameIndex(image.video_frame),
      };
      return { file: image.file_name, path: image.path, labels };
    });
    for (const key of records.keys()) {
      if (!imageIds.has(key)) listings.push({ file: `image_id ${key}`, labels: { faces: [] } });
    }
    return listings;
  },
};
