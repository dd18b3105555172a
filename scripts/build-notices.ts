/** Writes out/THIRD-PARTY-NOTICES.md. It follows the bundler, which lists what it took in. */
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
/** Development packages that leave something in resources/generated: the cascades, and the kernels' runtime. */
const CONVERTED = ['node_modules/jsfeat', 'node_modules/assemblyscript'];
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;

/** As Vite's `build.license` lists them. */
interface Notice {
  name: string;
  version: string;
  identifier?: string;
  text?: string;
}

interface Locked {
  version: string;
  license?: string;
  dev?: boolean;
}

function read(...path: string[]): string {
  return readFileSync(join(root, ...path), 'utf8');
}

function bundledInto(folder: string): Notice[] {
  const notices = JSON.parse(read('out', folder, 'licences.json')) as Notice[];
  rmSync(join(root, 'out', folder, 'licences.json'));
  return notices;
}

function lockedNotice(path: string, { version, license }: Locked): Notice {
  // Other systems' binaries are locked, but not installed.
  const files = existsSync(join(root, path)) ? readdirSync(join(root, path)) : [];
  // libvips's packages name its parts' licences in their README alone.
  const isNotice = (file: string): boolean =>
    LICENCE_FILE.test(file) || (path.includes('@img/sharp-') && file === 'README.md');
  const text = files
    .filter(isNotice)
    .map((file) => read(path, file).trim())
    .join('\n\n');
  return { name: path.split('node_modules/').at(-1)!, version, identifier: license, text };
}

/** Packages whose notices are word for word the same share one copy. */
function section(title: string, notices: Notice[]): string {
  const entries = [...Map.groupBy(notices, ({ text }) => text ?? '')].map(([text, sharing]) => {
    const names = sharing.map(
      ({ name, version, identifier }) => `- ${name} ${version} (${identifier ?? 'no identifier'})`,
    );
    const body = text
      ? `\`\`\`\`text\n${text}\n\`\`\`\``
      : 'These have no licence file, or are for other systems.';
    return `${[...new Set(names)].join('\n')}\n\n${body}`;
  });
  return `## ${title}\n\n${entries.join('\n\n---\n\n')}`;
}

const { packages } = JSON.parse(read('package-lock.json')) as { packages: Record<string, Locked> };
const installed = Object.entries(packages).filter(([path, { dev }]) => path && !dev);
const sections = [
  '# Third-party notices\n\nNOTICE.md covers the models, FFmpeg, libvips, Node and Electron.',
  section('Built into out/ and resources/generated/', [
    ...['main', 'renderer'].flatMap(bundledInto),
    ...CONVERTED.map((path) => lockedNotice(path, packages[path]!)),
  ]),
  section(
    'Installed with Lineament',
    installed.map(([path, locked]) => lockedNotice(path, locked)),
  ),
];
writeFileSync(join(root, 'out', 'THIRD-PARTY-NOTICES.md'), `${sections.join('\n\n')}\n`);
