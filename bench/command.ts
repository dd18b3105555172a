import { execFile, execFileSync } from 'node:child_process';
import { mkdtempDisposableSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

export const LAUNCHER = join(import.meta.dirname, '../out/main/lineament.js');

export interface Measured<Result> {
  result: Result;
  seconds: number;
  cpuSeconds: number;
  /** Of the command and its worker together. */
  megabytes: number;
}

interface Report {
  pid: number;
  at: number;
  kib: number;
  cpuMicroseconds: number;
}

export function scratchFolder(): { path: string } & Disposable {
  return mkdtempDisposableSync(join(tmpdir(), 'lineament-bench-'));
}

/** Makes every Node process write its use of memory and processor to `log`. */
function reporter(log: string): string {
  const source = `import { appendFileSync } from 'node:fs';
    import { isMainThread } from 'node:worker_threads';
    const report = ({ maxRSS, userCPUTime, systemCPUTime }) =>
      ({ pid: process.pid, at: Date.now(), kib: maxRSS, cpuMicroseconds: userCPUTime + systemCPUTime });
    const write = () => appendFileSync(${JSON.stringify(log)}, JSON.stringify(report(process.resourceUsage())) + '\\n');
    if (isMainThread) setInterval(write, 100).unref(), process.on('exit', write);`;
  return `--import=data:text/javascript,${encodeURIComponent(source)}`;
}

/** Runs the built `lineament` with `--json`, from its start to its exit. */
export function lineament<Result>(...args: string[]): Promise<Measured<Result>> {
  return launched(LAUNCHER, ...args);
}

export function launched<Result>(launcher: string, ...args: string[]): Promise<Measured<Result>> {
  return measure([process.execPath, launcher, ...args]);
}

/** The model that `track` uses unless it is told otherwise. */
export function defaultModel(): string {
  const help = execFileSync(process.execPath, [LAUNCHER, 'track', '--help'], { encoding: 'utf8' });
  return /--model <model>.*?default:\s+"(.+?)"/s.exec(help)![1]!;
}

/** The same, confined to the first `cores` processors by Linux's `taskset`. */
export function lineamentOnCores<Result>(cores: number, ...args: string[]): Promise<Measured<Result>> {
  return measure(['taskset', '--cpu-list', `0-${cores - 1}`, process.execPath, LAUNCHER, ...args]);
}

async function measure<Result>([program, ...args]: string[]): Promise<Measured<Result>> {
  using folder = scratchFolder();
  const log = join(folder.path, 'usage');
  const env = { ...process.env, NODE_OPTIONS: reporter(log) };
  const start = performance.now();
  const { stdout } = await promisify(execFile)(program!, [...args, '--json'], {
    env,
    maxBuffer: 2 ** 28,
  });
  const seconds = (performance.now() - start) / 1000;
  const reports = readFileSync(log, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Report);
  const processes = [...Map.groupBy(reports, ({ pid }) => pid).values()];
  // At each moment, the highest that each living process has been by its next report.
  const sums = reports.map(({ at }) =>
    processes.reduce((sum, own) => sum + (own.find((report) => report.at >= at)?.kib ?? 0), 0),
  );
  return {
    result: JSON.parse(stdout) as Result,
    seconds,
    cpuSeconds: processes.reduce((sum, own) => sum + own.at(-1)!.cpuMicroseconds / 1e6, 0),
    megabytes: (Math.max(...sums) * 1024) / 1e6,
  };
}
