import { join } from 'node:path';
import type { LabelAdaptOptions, LearnOptions } from '../../../contracts/learning.ts';
import type { FrameFilter } from '../../../contracts/library.ts';
import {
  idInRef,
  modelRef,
  type AdaptOptions,
  type FitOptions,
  type HeldOut,
  type TrainOptions,
} from '../../../contracts/models.ts';
import { InputError } from '../../../core/errors.ts';
import type { Field } from '../../../core/measures/interface/measure.ts';
import { bundledModels, checkAdaptation } from '../../../core/models/registry.ts';
import {
  isLabelCard,
  LABEL_KIND,
  notATracker,
  type AnyCard,
  type LabelCard,
} from '../../../core/records/label-card.ts';
import type { ModelCard } from '../../../core/records/model-card.ts';
import { WorkerProcess } from '../../jobs/worker-process.ts';
import { requireFound, type Library } from '../../store/library.ts';
import { modelsDir } from '../../store/paths.ts';

/** How a model or a run was made: enough to make it again. */
export interface Recipe {
  filter?: FrameFilter;
  /** The datasets' names at the time. */
  datasets?: string[];
  heldOut?: HeldOut;
  options?: TrainOptions | AdaptOptions | FitOptions | LearnOptions | LabelAdaptOptions;
  /** The model that was adapted, and τ. Models are named as they are called now. */
  base?: string;
  images?: number;
  teacher?: string;
  boxes?: string;
  importedFrom?: string;
  /** For a run: each subject was tracked by their own model. */
  personal?: boolean;
  /** For a run: the columns of its measures. */
  fields?: Field[];
  /** With `personal`: the model was another person's, so that it shows what is learnt of the labelling habit. */
  control?: boolean;
}

export interface Model<Card = ModelCard> {
  /** Null for a bundled model. */
  id: number | null;
  /** What requests should call it. Unlike its name, this never changes or passes to another model. */
  ref: string;
  name: string;
  card: Card;
  recipe: Recipe;
  /** The model that it was adapted from, and the one that labelled its frames. Null if bundled, or if there is none. */
  baseId: number | null;
  teacherId: number | null;
  /** Set for a personal model. */
  subjectId: number | null;
  subject: string | null;
  /** It is the subject's newest model of its scheme that was not rolled back, and so the one that Annotate starts from. */
  inUse: boolean;
  rolledBack: boolean;
  /** The size of its file, which for a personal model holds only the difference from its base. */
  bytes: number | null;
  author: string | null;
  createdAt: number | null;
}

interface ModelRow extends Omit<Model, 'ref' | 'card' | 'recipe' | 'inUse' | 'rolledBack'> {
  rolledBack: number | null;
  inUse: number;
  file: string;
  card: string;
  recipe: string;
}

/** SQL for the current name of a model's base or teacher. A removed model's name may have been reused, so it is marked. */
function presentName(role: 'base' | 'teacher'): string {
  return `coalesce((SELECT name || iif(file IS NULL, ' (removed)', '') FROM models AS other
    WHERE other.id = models.${role}_id), recipe ->> '$.${role}')`;
}

const MODELS = `SELECT models.id, models.name, file, card, base_id AS baseId, teacher_id AS teacherId,
  json_replace(recipe, '$.base', ${presentName('base')}, '$.teacher', ${presentName('teacher')}) AS recipe,
  subject_id AS subjectId, subjects.name AS subject,
  author, created_at AS createdAt, rolled_back AS rolledBack, bytes,
  rolled_back IS 0 AND NOT EXISTS (
    SELECT 1 FROM models AS later JOIN personal_models ON model_id = later.id
    WHERE later.subject_id = models.subject_id AND later.id > models.id AND later.file IS NOT NULL
      AND NOT rolled_back AND later.card ->> '$.scheme' = models.card ->> '$.scheme') AS inUse
  FROM models LEFT JOIN subjects ON subjects.id = subject_id LEFT JOIN personal_models ON model_id = models.id
  WHERE file IS NOT NULL`;

const OF_LABELS = `card ->> '$.kind' IS '${LABEL_KIND}'`;

export function modelOf<Card = ModelCard>({ file: _file, card, recipe, ...row }: ModelRow): Model<Card> {
  return {
    ...row,
    ref: modelRef(row.id!),
    card: JSON.parse(card) as Card,
    recipe: JSON.parse(recipe) as Recipe,
    inUse: Boolean(row.inUse),
    rolledBack: Boolean(row.rolledBack),
  };
}

/** Wherever a function here takes a model's name, it takes its `ref` too. */
export function rowNamed(library: Library, name: string): ModelRow | undefined {
  const id = idInRef(name);
  if (id === undefined) return library.row(`${MODELS} AND models.name = ?`, name);
  const row = library.row<ModelRow>(`${MODELS} AND models.id = ?`, id);
  const removed = row ? undefined : library.value<string>('SELECT name FROM models WHERE id = ?', id);
  if (removed !== undefined) throw new InputError(`It needs the model "${removed}", which was removed.`);
  return row;
}

/**
 * Gives a reference that survives renaming, for a request that runs later. A bundled model's name or a path is
 * unchanged.
 */
export function stableModelRef(library: Library, name: string): string {
  const row = rowNamed(library, name);
  return row ? modelRef(row.id!) : name;
}

/** What to call a model that a request refers to. */
export function modelName(library: Library, ref: string): string {
  return library.value<string>('SELECT name FROM models WHERE id = ?', idInRef(ref) ?? null) ?? ref;
}

function isBundled(name: string): boolean {
  return bundledModels.includes(name);
}

const bundledCards = new Map<string, ModelCard>();

async function describeBundled(names: readonly string[]): Promise<Model[]> {
  const worker = new WorkerProcess();
  const describe = async (name: string): Promise<Model> => {
    const card = bundledCards.get(name) ?? (await worker.run('describeModel', { model: name }));
    bundledCards.set(name, card);
    return {
      id: null,
      ref: name,
      name,
      card,
      recipe: {},
      baseId: null,
      teacherId: null,
      subjectId: null,
      subject: null,
      inUse: false,
      rolledBack: false,
      bytes: null,
      author: null,
      createdAt: null,
    };
  };
  return Promise.all(names.map(describe)).finally(() => worker.close());
}

/** The models that place landmarks: the bundled ones, then the library's, newest first. */
export async function listModels(library: Library): Promise<Model[]> {
  const bundled = await describeBundled(bundledModels);
  return [
    ...bundled,
    ...library
      .rows<ModelRow>(`${MODELS} AND NOT ${OF_LABELS} ORDER BY models.id DESC`)
      .map(modelOf<ModelCard>),
  ];
}

/** The models that estimate labels, newest first. */
export function labelModels(library: Library): Model<LabelCard>[] {
  return library.rows<ModelRow>(`${MODELS} AND ${OF_LABELS} ORDER BY models.id DESC`).map(modelOf<LabelCard>);
}

function trackerOf(row: ModelRow): Model {
  const { card, ...model } = modelOf<AnyCard>(row);
  if (isLabelCard(card)) throw new InputError(`${model.name}: ${notATracker(card)}`);
  return { ...model, card };
}

export async function modelNamed(library: Library, name: string): Promise<Model> {
  if (isBundled(name)) return (await describeBundled([name]))[0]!;
  return trackerOf(requireFound(rowNamed(library, name), `model "${name}"`));
}

/** Lists the personal models of every subject, or of one, newest first. */
export function personalModels(library: Library, subjectId: number | null = null): Model[] {
  const sql = `${MODELS} AND subject_id = coalesce(?, subject_id) AND NOT ${OF_LABELS} ORDER BY models.id DESC`;
  return library.rows<ModelRow>(sql, subjectId).map(modelOf<ModelCard>);
}

export function modelMadeBy<Card = ModelCard>(
  library: Library,
  jobId: number,
  subjectId: number | null = null,
): Model<Card> | undefined {
  const row = library.row<ModelRow>(`${MODELS} AND job_id = ? AND subject_id IS ?`, jobId, subjectId);
  return row && modelOf<Card>(row);
}

/** The frames that a personal model, or one that it descends from, was adapted on. */
export function framesAdaptedOn(library: Library, modelId: number | null): number[] {
  return library.values(
    `WITH RECURSIVE lineage AS (
       SELECT id, base_id, subject_id FROM models WHERE id = ? UNION ALL
       SELECT models.id, models.base_id, models.subject_id FROM models JOIN lineage ON models.id = lineage.base_id)
     SELECT frame_id FROM lineage CROSS JOIN model_frames ON model_id = id WHERE subject_id IS NOT NULL`,
    modelId,
  );
}

export function modelFile(library: Library, file: string): string {
  return join(modelsDir(library.dir), file);
}

/** What a worker job takes as `model`: the file of a library model, and any other name as it is. */
export function modelSource(library: Library, name: string): string {
  const row = rowNamed(library, name);
  return row ? modelFile(library, row.file) : name;
}

export function hasModel(library: Library, name: string): boolean {
  return isBundled(name) || rowNamed(library, name) !== undefined;
}

/** Like `modelSource`, but for requests that must not name a file. */
export function existingModelSource(library: Library, name: string): string {
  if (!hasModel(library, name))
    throw new InputError(`The library has no model "${name}". Add a model file with "models import" first.`);
  return modelSource(library, name);
}

export function ownModel(library: Library, name: string): ModelRow {
  if (isBundled(name)) throw new InputError(`"${name}" comes with Lineament and is not kept in the library.`);
  return requireFound(rowNamed(library, name), `model "${name}"`);
}

export function ownModelNamed(library: Library, name: string): Model {
  return trackerOf(ownModel(library, name));
}

export function anyOwnModelNamed(library: Library, name: string): Model<AnyCard> {
  return modelOf(ownModel(library, name));
}

/** Refuses stages that the model lacks now, and not when the job's turn comes. */
export async function checkAdaptedStages(
  library: Library,
  { model, options }: { model: string; options: AdaptOptions | FitOptions },
): Promise<void> {
  const { card } = await modelNamed(library, model);
  const adaptation = 'method' in options ? options : options.online;
  if (adaptation) checkAdaptation(card, adaptation);
}
