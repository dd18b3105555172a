import { readText } from '../text.ts';
import { parseAsf } from './asf.ts';
import { faceOf, type Labels, type SidecarFormat } from './label-format.ts';
import { parseLjson } from './ljson.ts';
import { withManifest } from './manifest.ts';
import { parsePointing, POINTING_NAME } from './pointing04.ts';
import { parsePts } from './pts.ts';

/** Where a picture has several, the first is used. */
export const sidecarFormats: readonly SidecarFormat[] = [
  {
    name: 'pts',
    matches: (name) => /\.pts$/i.test(name),
    parse: (text) => ({ faces: parsePtsFaces(text), origin: 1 }),
  },
  { name: 'asf', matches: (name) => /\.asf$/i.test(name), parse: parseAsf },
  { name: 'LJSON', matches: (name) => /\.ljson$/i.test(name), parse: parseLjson },
  {
    name: "Pointing'04",
    matches: (name) => /\.txt$/i.test(name) && POINTING_NAME.test(name),
    boxesOnly: true,
    parse: parsePointing,
  },
];

function parsePtsFaces(text: string): Labels['faces'] {
  return [faceOf(parsePts(text))].filter((face) => face.landmarks);
}

export function sidecarFormatOf(name: string): SidecarFormat | undefined {
  return sidecarFormats.find((format) => format.matches(name));
}

export function readSidecar(path: string, format: SidecarFormat): Labels {
  return withManifest(path, format.parse(readText(path)));
}
