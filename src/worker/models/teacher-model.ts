import { InputError } from '../../core/errors.ts';
import type { Model } from '../../core/models/interface/model.ts';
import { pointMapping, schemeById } from '../../core/shapes/schemes.ts';
import { openAnyModel } from './model-store.ts';

/** The model that was named to label a pupil's unlabelled frames, if one was. */
export function openTeacher(name: string | undefined, { card }: Model): Model | undefined {
  if (name === undefined) return undefined;
  const teacher = openAnyModel(name);
  if (pointMapping(schemeById(teacher.card.scheme), schemeById(card.scheme))) return teacher;
  throw new InputError(`${name}: This teacher has no points in common with ${card.scheme}.`);
}
