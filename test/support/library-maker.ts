import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { Library } from '../../src/main/store/library.ts';

/** Makes libraries at set times, so that two of these race for each. */
const [folder, start] = process.argv.slice(2);
for (let i = 0; i < 10; i++) {
  await pause(Math.max(0, Number(start) + 40 * i - Date.now()));
  new Library(join(folder, String(i))).close();
}
