import { basename } from 'node:path';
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
    parse: (text) => ({ faces: [faceOf(parsePts(text))].filter((face) => face.landmarks), origin: 1 }),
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

export function sidecarFormatOf(name: string): SidecarFormat | undefined {
  return sidecarFormats.find((format) => format.matches(name));
}

/** What a document has `stated` about the file's picture overrides the file, except for the faces. */
export function readSidecar(path: string, { faces: _none, ...stated }: Partial<Labels> = {}): Labels {
  return { ...withManifest(path, sidecarFormatOf(basename(path))!.parse(readText(path))), ...stated };
}
