import { setImmediate } from 'node:timers/promises';
import type { Jobs } from '../../contracts/protocol.ts';
import {
  MOST_SUSPECTS,
  type AuditedFrame,
  type AuditResult,
  type Listed,
  type Suspect,
} from '../../contracts/review.ts';
import { Auditor, SAMPLE_SIZE, type NumberedFit } from '../../core/audit/auditor.ts';
import { SUSPECT_SCORE } from '../../core/audit/finding.ts';
import type { FaultTestResult } from '../../core/audit/label-fault-test.ts';
import { Random } from '../../core/random.ts';
import type { Landmarks, Skipped } from '../../core/records/frame.ts';
import { transformShape } from '../../core/shapes/affine.ts';
import { inStoredPixels, type DisplaySize } from '../../core/shapes/pixel-aspect.ts';
import { schemeById } from '../../core/shapes/schemes.ts';
import { presentPoints, selectPoints } from '../../core/shapes/shape.ts';
import { writeWholeFile, type OutputFile } from '../../files/output-file.ts';
import { Spool } from '../../formats/spool.ts';
import { formatRow } from '../../formats/table.ts';
import { decodedFrames } from '../decoded-frames.ts';
import { framesOf, totalOf } from '../frames.ts';
import type { Handler, JobContext } from '../job-context.ts';
import { AuditPool, listed } from '../models/audit-pool.ts';
import { nothingFound } from '../models/labelled-frames.ts';
import { openModel } from '../models/model-store.ts';

const BATCH = 500;

type AuditedFace = NumberedFit & { place: Listed & { face: number }; unlisted: boolean; shown?: DisplaySize };

function labelsOf({ faces }: AuditedFrame): { face: number; landmarks: Landmarks }[] {
  return faces.flatMap(({ landmarks }, face) =>
    landmarks && presentPoints(landmarks.points).length > 0 ? { face, landmarks } : [],
  );
}

function suspectOf({ place, pose, shown }: AuditedFace, { repaired, ...finding }: FaultTestResult): Suspect {
  if (!repaired || finding.score < SUSPECT_SCORE) return { ...place, ...finding };
  const wanted = transformShape(
    pose,
    finding.points.length > 0 ? selectPoints(repaired, finding.points) : repaired,
  );
  const target = Array.from(inStoredPixels(shown, { points: wanted }).points, (value) =>
    Number.isNaN(value) ? null : Number(value.toFixed(2)),
  );
  return { ...place, ...finding, target };
}

function worst(suspects: Suspect[], count: number): Suspect[] {
  return suspects.sort((a, b) => b.score - a.score).slice(0, count);
}

/** Fits every face first, since the annotation bias must be known before any label is tested. The fits wait on disk. */
async function rankLabels(
  { source, model: name, top }: Jobs['audit']['params'],
  context: JobContext<Suspect, AuditedFrame>,
  table?: OutputFile,
): Promise<AuditResult> {
  const model = openModel(name);
  const skipped: Skipped[] = [];
  const result = { faces: 0, suspects: 0, unchecked: 0, skipped };
  const groups = new Map<string, { scheme: string; viewIndex: number; records: number[] }>();
  using fits = new Spool<AuditedFace>();

  async function* labelledFrames(): AsyncGenerator<AuditedFrame> {
    let done = 0;
    for await (const frame of framesOf(source, context, skipped)) {
      if (labelsOf(frame).length > 0) yield frame;
      context.progress({ step: 'Fitting the faces', done: ++done, total: totalOf(source) });
    }
  }

  await using pool = new AuditPool(model, skipped);
  const fitted = pool.map(decodedFrames(labelledFrames(), context), (thread, image, frame) =>
    thread.fitAtLabels(
      image,
      labelsOf(frame).map(({ landmarks }) => landmarks),
    ),
  );
  for await (const { frame, result: faces } of fitted) {
    labelsOf(frame).forEach(({ face, landmarks: { scheme } }, i) => {
      const [fit, unlisted] = [faces[i], frame.unlisted?.includes(face) ?? false];
      if (!fit && !unlisted) result.unchecked++;
      if (!fit) return;
      // Labels differ from fits in another way in each view, so each view is audited by itself.
      const { viewIndex } = fit;
      const key = `${frame.dataset} ${scheme} ${viewIndex}`;
      const { records } = groups.get(key) ?? groups.set(key, { scheme, viewIndex, records: [] }).get(key)!;
      records.push(
        fits.add({
          ...fit,
          number: records.length,
          place: { ...listed(frame), face },
          unlisted,
          shown: frame.displaySize,
        }),
      );
    });
  }
  if (fits.length + result.unchecked === 0) throw nothingFound(source, 'labelled images', skipped);

  const kept = top ?? MOST_SUSPECTS;
  let ranked: Suspect[] = [];
  let done = 0;
  for (const { scheme, viewIndex, records } of groups.values()) {
    const sample = new Random(1).shuffled(records).slice(0, SAMPLE_SIZE);
    const auditor = new Auditor(
      pool.views[viewIndex]!,
      schemeById(scheme),
      sample.map((record) => fits.at(record)),
    );
    for (const record of records) {
      if (done++ % BATCH === 0) {
        context.progress({ step: 'Testing the labels', done, total: fits.length });
        await setImmediate();
        context.signal.throwIfAborted();
      }
      const fit = fits.at(record);
      if (fit.unlisted) continue;
      const finding = auditor.test(fit);
      result[finding ? 'faces' : 'unchecked']++;
      if (!finding) continue;
      if (finding.score >= SUSPECT_SCORE) result.suspects++;
      if (top || finding.score >= SUSPECT_SCORE) ranked.push(suspectOf(fit, finding));
      if (ranked.length > 2 * kept) ranked = worst(ranked, kept);
    }
  }

  ranked = worst(ranked, kept);
  table?.write(formatRow(['rank', 'file', 'frame', 'face_id', 'score', 'fault', 'points', 'reason']));
  ranked.forEach(({ file, frame = 1, face, score, fault, points, reason }, i) =>
    table?.write(
      formatRow([i + 1, file, frame, face, Number(score.toFixed(2)), fault, points.join(' '), reason]),
    ),
  );
  for (let start = 0; start < ranked.length; start += BATCH)
    await context.send(ranked.slice(start, start + BATCH));
  return result;
}

export const audit: Handler<'audit'> = (params, context) =>
  params.out
    ? writeWholeFile(params.out.path, params.out, (table) => rankLabels(params, context, table))
    : rankLabels(params, context);
