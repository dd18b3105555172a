import { z } from 'zod';
import {
  fieldsOf,
  measures,
  methodsOf,
  ofMethod,
  type FieldRef,
  type MethodRef,
} from '../core/measures/registry.ts';

export const range = z.strictObject({ min: z.number().optional(), max: z.number().optional() });
export type Range = z.infer<typeof range>;

function isMethod(ref: MethodRef): boolean {
  return Boolean(ofMethod(measures.flatMap(methodsOf), ref));
}

function isField(ref: FieldRef): boolean {
  return isMethod(ref) && fieldsOf(ref).some(({ field }) => field === ref.field);
}

export const methodRef = z
  .object({ measure: z.string(), method: z.string() })
  .refine(isMethod, 'There is no such measure or method');

/** What frames are sorted by, or a comparison is broken down by. */
export const fieldRef = methodRef.safeExtend({ field: z.string() }).refine(isField, 'There is no such field');

/** One face must meet the conditions on all the fields. With none, every frame that the method looked at passes. */
const measureCondition = z.strictObject({
  method: z.string(),
  fields: z.record(z.string(), z.union([z.array(z.string()), range])).optional(),
  /** Only a frame's main face counts. */
  mainFace: z.boolean().optional(),
});
export type MeasureCondition = z.infer<typeof measureCondition>;

/** By the measure's name. */
export const measureConditions = z
  .record(z.string(), measureCondition)
  .refine(
    (all) =>
      Object.entries(all).every(
        ([measure, { method, fields = {} }]) =>
          isMethod({ measure, method }) &&
          Object.keys(fields).every((field) => isField({ measure, method, field })),
      ),
    'There is no such measure, method or field',
  );
