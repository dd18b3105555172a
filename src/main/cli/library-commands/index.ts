import type { Command } from 'commander';
import { registerLearningCommands } from '../../features/personalise/command.ts';
import { registerCurationCommands } from './curation.ts';
import { registerDatasetCommands } from './datasets.ts';
import { registerFrameCommands } from './frames.ts';
import { registerModelListCommands } from './models.ts';
import { registerRunCommands } from './runs.ts';
import { registerSubjectCommands } from './subjects.ts';
import { registerUpkeepCommands } from './upkeep.ts';
import { registerPoseReport } from './pose-report.ts';

export function registerLibraryCommands(program: Command): void {
  registerDatasetCommands(program.commandsGroup('Datasets:'));
  registerFrameCommands(program.commandsGroup('Frames and subjects:'));
  registerSubjectCommands(program);
  registerCurationCommands(program);
  registerModelListCommands(program.commandsGroup("A library's models and runs:"));
  registerLearningCommands(program);
  registerRunCommands(program);
  registerPoseReport(program);
  registerUpkeepCommands(program.commandsGroup('Looking after a library:'));
}
