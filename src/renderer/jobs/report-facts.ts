import { heldOutFrames } from '../../core/records/held-out-splits.ts';
import { count, counted } from '../../core/wording.ts';
import type { Job } from '../api/client.ts';
import type { Fact } from '../app/facts.tsx';

/** What a finished job did. Counts that only matter when they are not 0 are left out when they are. */
export function reportFacts(job: Job): Fact[] {
  if (!job.result) return [];
  switch (job.kind) {
    case 'import': {
      const { layouts, images, labelled, subjects, added, updated, kept, missing, changed } = job.result;
      return [
        ['Already in the library as', job.result.name !== job.request.name && job.result.name],
        ['Recognised as', layouts.join(', ')],
        ['Frames read', images],
        ['With landmarks', labelled],
        ['With unchecked predictions', job.result.predicted || null],
        ['Subjects', subjects],
        ['New frames', added < images && added],
        ['Labels updated', updated || null],
        ['Corrections kept', kept || null],
        ['Sources missing', missing || null],
        ['Sources changed', changed || null],
      ];
    }
    case 'relink':
    case 'check':
      return [
        ['Frames', job.result.frames],
        ['Sources missing', job.result.missing],
        ['Sources changed', job.result.changed],
        ['Unreadable', job.result.broken],
      ];
    case 'synthesise':
      return [
        ['Dataset', job.result.name],
        ['Pictures', job.result.images],
        ['Meshes', job.result.meshes],
        ['With 3D landmarks from a fit', job.result.lifted || null],
        ['Subjects', job.result.subjects],
        ['Written to', job.result.folder],
      ];
    case 'audit':
      return [
        ['Labels examined', job.result.faces],
        ['Suspects', job.result.suspects],
        ['Dismissed earlier', job.result.dismissed || null],
        ['Could not be checked', job.result.unchecked || null],
      ];
    case 'nextFrames':
      return [
        ['Frames suggested', job.result.picks.length],
        ['Frames with no face found', job.result.faceless || null],
      ];
    case 'personaliseAll':
      return [
        ['Personal models', job.result.made],
        ['Frames without a subject', job.result.withoutSubject || null],
      ];
    case 'compareModels':
      return [['Runs', job.result.runIds.length]];
    case 'measure':
      return [
        ['Frames', job.result.frames],
        ['Frames with a face', job.result.found],
        ['Estimated earlier', job.result.kept || null],
      ];
    case 'measureExport':
      return [
        ['Frames with an estimate', job.result.estimated],
        ['Frames with a face', job.result.found],
        ['Frames without one', job.result.frames - job.result.estimated || null],
        ...(job.result.notes ?? []).map((note): Fact => ['Note', note]),
      ];
    case 'duplicates':
      return [
        ['Frames', job.result.frames],
        ['Groups of duplicates', job.result.groups],
      ];
    case 'merge':
      return [
        ['Frames that took their label', job.result.merged],
        ['Conflicts', job.result.conflicts],
        ['Frames that gained estimates', job.result.measured || null],
        ['Conflicts in schemes', job.result.schemeConflicts || null],
        ['Unchanged', job.result.unchanged],
        ['Backup made first', job.result.backup],
      ];
    case 'export':
    case 'crops':
      return [
        ['Written to', job.request.out],
        ['Frames', job.result.frames],
        ['Faces', job.result.faces],
        ...job.result.notes.map((note): Fact => ['Note', note]),
      ];
    case 'train':
      return [
        ['Model', job.result.model.name],
        ['Scheme', job.result.model.card.scheme],
        ['Faces', job.result.model.card.faces],
        ['Left out, for scoring', heldOutFrames(job.result.model.recipe.heldOut ?? {})],
      ];
    case 'adapt':
    case 'personalise':
      return [
        ['Personal model', job.result.model.name],
        ['Adapted on', counted(job.result.model.card.adaptations.at(-1)!.images.length, 'frame')],
      ];
    case 'track':
      return [
        ['Run', job.result.run.name],
        ['Frames', job.result.run.frames],
        ['With a face found', job.result.run.found],
        ['Note', job.result.warning],
      ];
    case 'drop':
      return [
        ['Datasets', job.result.datasetIds.length],
        ['Landmarks', job.result.runId === null ? 'Read from the files' : 'Predicted by a model'],
        ['With no face found', job.result.withoutFace || null],
      ];
    case 'sampleLab':
      return [
        ['Dataset', job.result.name],
        ['Personal model', job.result.model],
        ['Runs', job.result.runIds.length],
      ];
    case 'experiment':
      return [['Method', job.request.options.method]];
    case 'results': {
      const { run, formats, matched, absent, absentNames, outside } = job.result;
      return [
        ['Run', run.name],
        ['Recognised as', `${formats.join(', ')}, ${run.scheme}`],
        ['Frames with a result', matched],
        [
          job.request.partial
            ? 'Frames without a result, left out'
            : 'Frames without a result, counted as not found',
          absent > 0 && `${count(absent)}, such as ${absentNames.slice(0, 3).join(', ')}`,
        ],
        ['Results for other frames', outside || null],
      ];
    }
  }
}
