import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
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
