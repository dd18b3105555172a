import type { Command } from 'commander';
import { registerLearningCommands } from '../features/personalise/learning-command.ts';
import { registerCurationCommands } from '../features/curate/command.ts';
import { registerDatasetCommands } from '../features/import/command.ts';
import { registerFrameCommands } from '../features/browse/command.ts';
import { registerModelListCommands } from '../features/models/command.ts';
import { registerRunCommands } from '../features/track/runs-command.ts';
import { registerSubjectCommands } from '../features/curate/subjects-command.ts';
import { registerBackupCommands } from '../features/backup/command.ts';
import { registerPoseReport } from '../features/measures/pose/command.ts';

export function registerLibraryCommands(program: Command): void {
  registerDatasetCommands(program.commandsGroup('Datasets:'));
  registerFrameCommands(program.commandsGroup('Frames and subjects:'));
  registerSubjectCommands(program);
  registerCurationCommands(program);
  registerModelListCommands(program.commandsGroup("A library's models and runs:"));
  registerLearningCommands(program);
  registerRunCommands(program);
  registerPoseReport(program);
  registerBackupCommands(program.commandsGroup('Looking after a library:'));
}
