// The tasks that every worker knows.
import { hearTask } from '../recogniser/hear.js';
import type { AnyTask } from '../recogniser/task.js';
import { diarizeTask } from './diarize-task.js';
import {
  compareTask,
  decideTask,
  embedTask,
  enrollTask,
  identifyTask,
  prepareTask,
  verifyTask,
} from './recogniser-tasks.js';

export const PORTABLE_TASKS: readonly AnyTask[] = [
  prepareTask,
  hearTask,
  enrollTask,
  verifyTask,
  identifyTask,
  decideTask,
  compareTask,
  embedTask,
  diarizeTask,
];
