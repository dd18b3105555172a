import { InvalidArgumentError, type Command } from 'commander';
import { absolute } from '../cli/arguments.ts';
import { defaultLibraryDir } from '../store/paths.ts';

interface StudioOptions {
  library?: string;
  port?: number;
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError('A port is a whole number from 0 to 65535.');
}

function withStudioOptions(command: Command, usualLibrary: string): Command {
  return command
    .option(
      '--library <dir>',
      `Use this library folder, and create it if it is new. (default: ${usualLibrary})`,
      absolute,
    )
    .option(
      '--port <n>',
      "Serve on this port. (default: the library's usual port, or else any free one)",
      parsePort,
    );
}

async function serve({ library = defaultLibraryDir(), port }: StudioOptions): Promise<void> {
  const { serveStudio } = await import('./server.ts');
  await serveStudio(library, port);
}

async function openOrServe(options: StudioOptions): Promise<void> {
  const { NoDesktop, runDesktop } = await import('../desktop/launch.ts');
  try {
    process.exitCode = await runDesktop(options.library);
  } catch (error) {
    if (!(error instanceof NoDesktop)) throw error;
    console.error(`The window cannot open: ${error.message}.`);
    await serve(options);
  }
}

/** Registers `serve`, and `studio`, which falls back on it. */
export function registerStudioCommands(program: Command): void {
  withStudioOptions(program.command('studio'), 'the one that was last open')
    .description('Open the studio in a window. If no window can open, serve it to a browser.')
    .action(openOrServe);
  withStudioOptions(program.command('serve'), defaultLibraryDir())
    .description('Serve the studio to a browser on this machine.')
    .action(serve);
}
