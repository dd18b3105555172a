import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { createProgram } from '../../src/main/cli/program.ts';
import { pagesMatching, readPage, root } from './pages.ts';

const manual = pagesMatching('README.md', 'docs/**/*.md');
const pages = [...manual, 'CHANGELOG.md', 'NOTICE.md'];

/** As GitHub makes them. */
function anchorsOf(page: string) {
  return [...readPage(page).prose.matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

/** A page's inline code, and each line of its shell blocks. */
function codeOf(page: string) {
  const { prose, blocks } = readPage(page);
  return [
    ...[...prose.matchAll(/`([^`]+)`/g)].map(([, code]) => code),
    ...blocks.filter(({ language }) => language === 'sh').flatMap(({ body }) => body.split('\n')),
  ];
}

test('every relative link and anchor leads somewhere, and the README links to every page', () => {
  const links = pages.flatMap((page) =>
    [...readPage(page).prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, path, anchor]) => ({
      page,
      target: path ? join(dirname(page), path).replaceAll('\\', '/') : page,
      anchor,
    })),
  );
  const broken = links.filter(
    ({ target, anchor }) =>
      !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(broken).toEqual([]);
  const fromReadme = links.filter(({ page }) => page === 'README.md').map(({ target }) => target);
  expect(manual.filter((page) => !fromReadme.includes(page))).toEqual(['README.md']);
});

test('every source path and npm script that the pages name exists', () => {
  const isPath = /^(src|test|bench|scripts|docs|packaging|\.ci|\.github)\/|^[\w./-]+\.tsx?$/;
  // The page of methods gives its paths from src/core, and every path there is a source path.
  const missing = pages.flatMap((page) =>
    codeOf(page)
      .filter((code) => isPath.test(code) || (page.endsWith('methods.md') && /^[\w-]+\/[\w/-]+$/.test(code)))
      .filter((path) => ![root, join(root, 'src/core')].some((base) => existsSync(join(base, path))))
      .map((path) => `${page}: ${path}`),
  );
  expect(missing).toEqual([]);

  const { scripts } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const named = pages.flatMap(codeOf).flatMap((code) => /^npm run (\w+)/.exec(code)?.[1] ?? []);
  expect(Object.keys(scripts)).toEqual(expect.arrayContaining(named));
});

const program = createProgram();
const withSubcommands = (command) => [command, ...command.commands.flatMap(withSubcommands)];
const subcommand = (command, name) => command.commands.find((one) => one.name() === name);

// A row of its tables names commands, and lists their subcommands in a cell that starts with "Has".
test('the reference lists exactly the commands and subcommands that there are', () => {
  const rows = [...readPage('docs/reference/commands.md').prose.matchAll(/^\| (`.+?`) +\| (.+)\|$/gm)];
  const namesIn = (text) => [...text.matchAll(/`(\w[\w-]*)`/g)].map(([, name]) => name);
  const listed = rows.flatMap(([, names, purpose]) =>
    namesIn(names).flatMap((name) => [
      name,
      ...namesIn(purpose.startsWith('Has ') ? purpose : '').map((word) => `${name} ${word}`),
    ]),
  );
  const real = program.commands.flatMap((command) => [
    command.name(),
    ...command.commands.map((one) => `${command.name()} ${one.name()}`),
  ]);
  expect(new Set(listed)).toEqual(new Set(real));
});

test('every flag that the pages name exists, on the command that it is shown with', () => {
  const otherPrograms = ['--ignore-scripts', '--allow-scripts', '--faces', '--help'];
  const faults = [...manual, 'CHANGELOG.md'].flatMap(codeOf).flatMap((code) => {
    const line = code.replace(/^.*\blineament /, '');
    const [first, second] = line.split(' ');
    const command = subcommand(program, first);
    if (!command && line !== code && first !== 'COMMAND') return [code];
    if (!command && !first.startsWith('--')) return [];
    const flags = withSubcommands(command ? (subcommand(command, second) ?? command) : program)
      .flatMap(({ options }) => options)
      .map(({ long }) => long);
    const named = line.match(/(?<!\S)--[\w-]+/g) ?? [];
    return named.every((flag) => [...flags, ...otherPrograms].includes(flag)) ? [] : [code];
  });
  expect(faults).toEqual([]);
});
