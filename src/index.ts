// The `sonorant` entry. It runs in browsers too. Whatever is listed here has to keep working for good.
export { SonorantError, type ErrorCode, type ErrorDetails } from './core/errors.js';
export { defineTask, inlineExecutor, type Address, type Executor, type Task } from './core/executor.js';
export type { ByteSource } from './core/files.js';
export { matrixFromRows, type FloatArray, type Frames, type Matrix } from './core/matrix.js';
export { keyedRandom, type Random } from './core/random.js';
export {
  columnTexts,
  recordAt,
  tableFromColumns,
  type Categories,
  type Table,
  type TextColumn,
} from './core/table.js';
export type { Dtype, NumberArray, Tensor, TypedArray } from './core/tensor.js';
export type { WorkEvent, WorkOptions } from './core/work.js';
export type { KernelVariant } from './numeric/kernel-set.js';
export { kernelVariant } from './numeric/kernels.js';
export * from './exports/audio.js';
export * from './exports/corpus.js';
export * from './exports/features.js';
export * from './exports/store.js';
export * from './exports/batches.js';
export * from './exports/pairs.js';
export * from './exports/evaluation.js';
export * from './exports/report.js';
export * from './exports/factor-models.js';
export * from './exports/backend.js';
export * from './exports/recognition.js';
