import type { SeenSubject } from '../records/model-card.ts';

/** Public databases whose file names tell the subject, wherever the files are copied to, and in their crops. */
const DATABASES: Record<string, RegExp> = {
  MUCT: /^ir?(\d{3})[q-z][a-e]-[fm]\w[._]/i,
  IMM: /^(\d\d)-\d[fm][._]/i,
  "Pointing'04": /^person(?:ne)?(\d\d)\d{3}[+-]\d+[+-]\d+[._]/i,
  'CK+': /^(S\d{3})_\d{3}_\d{8}[._]/i,
  'Multi-PIE': /^(\d{3})_\d\d_\d\d_\d{3}_\d\d[._]/,
  'BU-3DFE': /^([FM]\d{4})_[A-Z]{2}\d\d[A-Z]{2}_F2D[._]/i,
};

/** `train`, `images`: folders that divide a dataset without making it another. */
const PART_OF_DATASET =
  /^(?:(?:train|test|val|valid|validation)(?:ing)?[-_ ]?(?:set|\d{4})?|images?|imgs?|jpe?gs?|pngs?|photos?|pictures?|pics|frames|videos?|clips)$/i;

/** 64-bit FNV-1a, so that a model's file names no folder of the machine that made it. */
function hashOf(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text))
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16);
}

let last = { folder: '', hash: hashOf('') };

/** The subject called `name` whose picture lies at `path`. */
export function subjectAt(name: string, path: string): Required<SeenSubject> {
  const folders = path.split(/[\\/]/);
  const file = folders.pop()!;
  const database = Object.keys(DATABASES).find((key) => DATABASES[key]!.exec(file)?.[1] === name);
  if (database) return { name, origin: database };
  const own = folders.lastIndexOf(name);
  if (own >= 0) folders.length = own;
  while (PART_OF_DATASET.test(folders.at(-1) ?? '')) folders.pop();
  const folder = folders.join('/');
  if (folder !== last.folder) last = { folder, hash: hashOf(folder) };
  return { name, origin: last.hash };
}

/** The bundled `aam` lists subjects as "MUCT 001". */
export function subjectListedAs(listed: string): SeenSubject {
  const origin = Object.keys(DATABASES).find((database) => listed.startsWith(`${database} `));
  return origin ? { name: listed.slice(origin.length + 1), origin } : { name: listed };
}
