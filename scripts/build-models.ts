/** `npm run models -- FOLDER`: rebuilds the bundled models from FOLDER/train and FOLDER/train.boxes.csv. */
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

const TERMS =
  'Trained on faces of 300-W (Sagonas, Tzimiropoulos, Zafeiriou and Pantic, 2013). For non-commercial research only.';

const root = join(import.meta.dirname, '..');
const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Name the folder that holds train/ and train.boxes.csv.');

for (const scheme of ['face68', 'face49', 'eyes14']) {
  const input = [join(folder, 'train'), '--boxes', join(folder, 'train.boxes.csv')];
  const out = join(root, 'resources', 'models', `${scheme}.model`);
  const cli = ['--conditions=lineament-source', join(root, 'src', 'main', 'cli', 'main.ts')];
  execFileSync(
    process.execPath,
    [...cli, 'train', ...input, '--base', 'none', '--scheme', scheme, '--terms', TERMS, '--out', out],
    {
      stdio: 'inherit',
    },
  );
}
