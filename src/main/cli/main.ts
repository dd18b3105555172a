import { Command } from 'commander';
import { Cancelled } from '../../core/errors.ts';
import { packageVersion } from '../installation.ts';
import { oneLine } from '../one-line.ts';
import { registerServeCommand } from '../serve/command.ts';
import { registerLibraryCommands } from './library-commands.ts';
import { registerModelCommands } from './commands.ts';
import { printable } from './output.ts';

/** What a shell reports for a program that Ctrl+C ended. */
const CANCELLED_EXIT = 130;

const program = new Command('lineament')
  .description('Facial landmarks: import, train, personalise and compare, offline on a CPU.')
  .version(packageVersion())
  .configureOutput({ outputError: (message, write) => write(`${oneLine(message.trim())}\n`) });

registerServeCommand(program.commandsGroup('Studio:'));
registerModelCommands(program.commandsGroup('Models:'));
registerLibraryCommands(program);

// A reader such as `head` may stop listening before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof Cancelled ? error.message : `error: ${printable(oneLine(error))}`);
  process.exitCode = error instanceof Cancelled ? CANCELLED_EXIT : 1;
}
