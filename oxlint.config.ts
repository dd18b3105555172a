import { globSync } from 'node:fs';
import { dirname, posix } from 'node:path';
import { defineConfig, type OxlintOverride } from 'oxlint';

/** What each layer of `src` may import from the others, and the packages that it must do without. */
const LAYERS = {
  core: { uses: [], avoids: ['node:*', 'node:*/*', 'sharp', 'better-sqlite3', 'electron'] },
  contracts: { uses: ['core'], avoids: ['node:*', 'node:*/*'] },
  files: { uses: ['core'], avoids: [] },
  formats: { uses: ['core', 'files'], avoids: ['better-sqlite3', 'electron'] },
  worker: { uses: ['core', 'contracts', 'files', 'formats'], avoids: ['better-sqlite3', 'electron'] },
  main: { uses: ['core', 'contracts', 'files'], avoids: ['sharp', 'node-av', 'node-av/*'] },
  renderer: { uses: ['core', 'contracts'], avoids: ['node:*', 'node:*/*', 'electron'] },
};
type Layer = keyof typeof LAYERS;

/**
 * The folders of `src/core`. Each may import only those before it, so there is no cycle between them.
 * A name stands for the files directly in that folder.
 */
const CORE_ORDER = [
  '.',
  'kernels/assembly',
  'kernels',
  'linalg',
  'shapes',
  'records',
  'image',
  'seen',
  'head-geometry',
  'metrics',
  'features',
  'networks',
  'detection',
  'models/interface',
  'models/sdm/fit',
  'models/sdm/train',
  'models/sdm/adapt',
  'models/sdm/inspect',
  'models/sdm',
  'models/multiview',
  'models/transfer',
  'models/aam',
  'models',
  'tracking/video',
  'tracking',
  'quality',
  'measures/interface',
  'measures/pose',
  'measures/eyes',
  'measures/mouth',
  'measures/pupils',
  'measures/gaze',
  'measures/blink',
  'measures/learnt',
  'measures',
  'report',
  'editing',
  'dealing',
  'audit',
  'experiment',
  'synthesis/meshes',
  'synthesis/portraits',
];

const unordered = globSync('**/*.ts', { cwd: `${import.meta.dirname}/src/core` }).find(
  (file) => !CORE_ORDER.includes(posix.dirname(file.replaceAll('\\', '/'))),
);
if (unordered) throw new Error(`Add the folder of src/core/${unordered} to CORE_ORDER.`);

const READ_ONLY = Object.entries({
  'node:fs': `accessSync closeSync constants existsSync fstatSync globSync lstatSync openSync readdirSync
    readFileSync readSync realpathSync statfsSync statSync`.split(/\s+/),
  'node:fs/promises': ['glob', 'open', 'readdir', 'readFile', 'realpath', 'stat', 'statfs'],
}).map(([name, allowImportNames]) => ({ name, allowImportNames, allowTypeImports: true }));

const NO_WRITING = [...READ_ONLY, { name: 'write-file-atomic' }].map((path) => ({
  ...path,
  message: 'Only src/files writes and deletes.',
}));

/** Outside src/core/models, a kind of model is reached through the registry and the interface. */
const ONLY_THE_MODEL_INTERFACE = {
  group: [
    ...globSync('*/kind.ts', { cwd: `${import.meta.dirname}/src/core/models` }).map(
      (file) => `**/models/${dirname(file)}/**`,
    ),
    // These hold the geometry of any appearance model, which the screens and the generated faces draw with.
    ...['mesh', 'synthesise', 'appearance-model'].map((name) => `!**/models/aam/${name}.ts`),
  ],
  message: 'Ask core/models/registry.ts for a capability, and do not import a kind of model.',
};

/** A later override replaces the rule's options, so each one repeats its layer's restrictions. */
function restrict(
  files: string,
  layer: Layer,
  more: { regex: string; message: string }[] = [],
): OxlintOverride {
  const { uses, avoids }: { uses: string[]; avoids: string[] } = LAYERS[layer];
  const others = Object.keys(LAYERS).filter((other) => other !== layer && !uses.includes(other));
  const patterns = [
    ...others.map((other) => ({
      group: [`**/${other}/**`],
      // The window knows the API by its type.
      allowTypeImports: layer === 'renderer' && other === 'main',
      message: `src/${layer} may not import src/${other}.`,
    })),
    ...avoids.map((name) => ({ group: [name], message: `src/${layer} may not use this package.` })),
    ONLY_THE_MODEL_INTERFACE,
    ...more,
  ];
  const paths = layer === 'files' ? [] : NO_WRITING;
  return { files: [files], rules: { 'no-restricted-imports': ['error', { paths, patterns }] } };
}

function restrictCoreFolder(folder: string, index: number): OxlintOverride {
  const later = CORE_ORDER.slice(index + 1).map((other) => {
    const relative = posix.relative(folder, other);
    const path = relative.startsWith('..') ? relative : `./${relative}`;
    return {
      regex: `^${path.replaceAll('.', '\\.')}/[^/]+$`,
      message: `${other} comes after ${folder} in CORE_ORDER (oxlint.config.ts).`,
    };
  });
  return restrict(posix.join('src/core', folder, '*'), 'core', later);
}

export default defineConfig({
  plugins: ['typescript', 'unicorn', 'oxc', 'import', 'react', 'vitest'],
  categories: { correctness: 'error' },
  ignorePatterns: ['out', 'resources'],
  rules: {
    'typescript/explicit-function-return-type': ['error', { allowExpressions: true }],
    'typescript/no-explicit-any': 'error',
    'typescript/no-misused-promises': 'error',
    'import/no-cycle': ['error', { ignoreTypes: false }],
    eqeqeq: 'error',
    'prefer-const': 'error',
    'react/rules-of-hooks': 'error',
    'vitest/require-mock-type-parameters': 'off',
    'vitest/expect-expect': ['error', { assertFunctionNames: ['expect', 'expect*', 'shown'] }],
  },
  overrides: [
    ...Object.keys(LAYERS).map((layer) => restrict(`src/${layer}/**`, layer as Layer)),
    ...CORE_ORDER.map(restrictCoreFolder),
    restrict('src/main/store/**', 'main', [
      {
        regex: String.raw`^(\.\./)+(features|api|cli|jobs)/`,
        message: 'The store holds no workflow, so it imports no feature, route, command or job.',
      },
    ]),
    {
      files: ['test/**'],
      rules: { 'typescript/explicit-function-return-type': 'off', 'typescript/no-explicit-any': 'off' },
    },
  ],
});
