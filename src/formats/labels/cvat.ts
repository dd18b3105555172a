import { dirname, join } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { statOf } from '../../files/paths.ts';
import { Spool } from '../spool.ts';
import { CvatFaces, LabelUses, type DeclaredLabel } from './cvat-faces.ts';
import { cvatShape, type CvatShape } from './cvat-shapes.ts';
import { frameIndex, statedGrid, labelsFrom, type DocumentFormat, type Grid } from './label-format.ts';
import { readXml, rootName, textOf, pictureDetails, type XmlElement } from './xml.ts';

/** CVAT names a video's frames like this, counting from 0. */
const VIDEO_FRAME = /^frame_(\d+)$/;

interface Task {
  labels: DeclaredLabel[];
  grid?: Grid;
  /** The file name of the task's video. */
  video?: string;
}

function descendants(element: XmlElement): XmlElement[] {
  return element.children.flatMap((child) => [child, ...descendants(child)]);
}

function taskOf(meta: XmlElement, path: string): Task {
  const elements = descendants(meta);
  const labels = elements
    .filter(({ name }) => name === 'label')
    .map((label) => ({
      name: textOf(label, 'name') ?? '',
      type: textOf(label, 'type'),
      parent: textOf(label, 'parent'),
    }));
  const [source, another] = elements.filter(({ name }) => name === 'source');
  // An export "with images" brings the video's frames as stills, and its labels are theirs.
  const asStills = statOf(join(dirname(path), 'images'))?.isDirectory();
  const video = another || asStills ? undefined : source?.text.trim();
  return { labels, grid: statedGrid(textOf(meta, 'comment')), video };
}

/** This reads the format "CVAT for images 1.1". */
export const cvat: DocumentFormat = {
  name: 'CVAT',
  extensions: ['xml'],
  recognises: (head) => rootName(head) === 'annotations',
  *read(path, { scheme }) {
    using images = new Spool<{ attributes: XmlElement['attributes']; shapes: CvatShape[]; fault?: string }>();
    const uses = new LabelUses();
    let task: Task = { labels: [] };
    for (const element of readXml(path, ['meta', 'image', 'track'])) {
      if (element.name === 'track') {
        throw new InputError('It is "CVAT for video". Export the task as "CVAT for images 1.1".');
      }
      if (element.name === 'meta') task = taskOf(element, path);
      else {
        let shapes: CvatShape[] = [];
        const { fault } = labelsFrom(() => {
          shapes = element.children.map(cvatShape);
          uses.note(shapes);
          return [];
        });
        images.add({ attributes: element.attributes, shapes: fault ? [] : shapes, fault });
      }
      yield undefined;
    }

    const faces = new CvatFaces(task.labels, uses, scheme);
    for (const notice of faces.notices) yield { notice };
    for (const { attributes, shapes, fault } of images) {
      const { name = '', path: location, video_frame: frame } = attributes;
      const ofVideo = task.video ? VIDEO_FRAME.exec(name) : null;
      const labels = {
        fault,
        ...labelsFrom(() => faces.read(shapes)),
        grid: task.grid,
        frame: ofVideo ? Number(ofVideo[1]) : frameIndex(frame),
        ...pictureDetails(attributes),
      };
      yield { file: ofVideo ? task.video! : name, path: location, labels };
    }
  },
};
