import { setImmediate as breathe } from 'node:timers/promises';
import type { Jobs } from '../../contracts/protocol.ts';
import {
  MOST_SUSPECTS,
  type AuditedFrame,
  type AuditResult,
  type Listed,
  type Suspect,
} from '../../contracts/review.ts';
import { inStoredPixels, type DisplaySize } from '../../core/shapes/pixel-aspect.ts';
import { Random } from '../../core/random.ts';
import type { Landmarks, Skipped } from '../../core/records/frame.ts';
import { Auditor, SAMPLE_SIZE, type NumberedFit } from '../../core/audit/auditor.ts';
import type { FaultTestResult } from '../../core/audit/label-fault-test.ts';
import { SUSPECT_SCORE } from '../../core/audit/finding.ts';
import { transformShape } from '../../core/shapes/affine.ts';
import { schemeById } from '../../core/shapes/schemes.ts';
import { presentPoints, selectPoints } from '../../core/shapes/shape.ts';
import { Spool } from '../../formats/spool.ts';
import { formatRow } from '../../formats/table.ts';
import { decodedFrames } from '../decoded-frames.ts';
import { framesOf, totalOf } from '../frames.ts';
import type { Handler, JobContext } from '../job-context.ts';
import { nothingFound } from '../models/labelled-frames.ts';

import { listed, openReviewer, AuditPool } from '../models/audit-pool.ts';
import { writeWholeFile, type OutputFile } from '../output.ts';

const BATCH = 500;

type AuditedFace = NumberedFit & { place: Listed & { face: number }; unlisted: boolean; shown?: DisplaySize };

function labelsOf({ faces }: AuditedFrame): { face: number; landmarks: Landmarks }[] {
  return faces.flatMap(({ landmarks }, face) =>
    landmarks && presentPoints(landmarks.points).length > 0 ? { face, landmarks } : [],
  );
}

function suspectOf(
  { place, pose, shown }: AuditedFace,
  { repaired: right, ...finding }: FaultTestResult,
): Suspect {
  if (!right || finding.score < SUSPECT_SCORE) return { ...place, ...finding };
  const wanted = transformShape(
    pose,
    finding.points.length > 0 ? selectPoints(right, finding.points) : right,
  );
  const target = Array.from(inStoredPixels(shown, { points: wanted }).points, (value) =>
    Number.isNaN(value) ? null : Number(value.toFixed(2)),
  );
  return { ...place, ...finding, target };
}

function worst(suspects: Suspect[], count: number): Suspect[] {
  return suspects.sort((a, b) => b.score - a.score).slice(0, count);
}

/** Fits every face first, as the habit must be known before any label is judged. The fits wait on the disk. */
async function rankLabels(
  { source, model: name, top }: Jobs['audit']['params'],
  context: JobContext<Suspect, AuditedFrame>,
  table?: OutputFile,
): Promise<AuditResult> {
  const model = openReviewer(name);
  const skipped: Skipped[] = [];
  const result = { faces: 0, suspects: 0, unchecked: 0, skipped };
  const groups = new Map<string, { scheme: string; records: number[] }>();
  using fits = new Spool<AuditedFace>();

  async function* labelledFrames(): AsyncGenerator<AuditedFrame> {
    let done = 0;
    for await (const frame of framesOf(source, context, skipped)) {
      if (labelsOf(frame).length > 0) yield frame;
      context.progress({ step: 'Fitting the faces', done: ++done, total: totalOf(source) });
    }
  }

  await using pool = new AuditPool(model, skipped);
  const looks = pool.map(decodedFrames(labelledFrames(), context), (thread, image, frame) =>
    thread.fitAtLabels(
      image,
      labelsOf(frame).map(({ landmarks }) => landmarks),
    ),
  );
  for await (const { frame, result: seen } of looks) {
    labelsOf(frame).forEach(({ face, landmarks: { scheme } }, i) => {
      const [fit, unlisted] = [seen[i], frame.unlisted?.includes(face) ?? false];
      if (!fit && !unlisted) result.unchecked++;
      if (!fit) return;
      const key = `${frame.dataset} ${scheme}`;
      const { records } = groups.get(key) ?? groups.set(key, { scheme, records: [] }).get(key)!;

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
  for (const { scheme, records } of groups.values()) {
    const sample = new Random(1).shuffled(records).slice(0, SAMPLE_SIZE);
    const auditor = new Auditor(
      model,
      schemeById(scheme),
      sample.map((record) => fits.at(record)),
    );
    for (const record of records) {
      if (done++ % BATCH === 0) {
        context.progress({ step: 'Examining the labels', done, total: fits.length });
        await breathe();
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
