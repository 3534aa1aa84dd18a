// The `sonorant/core` entry: errors, matrices, tables and executors, which every other subject uses.
export { SonorantError, type ErrorCode, type ErrorDetails } from '../core/errors.js';
export { defineTask, inlineExecutor, type Address, type Executor, type Task } from '../core/work/executor.js';
export type { ByteSource } from '../core/io/files.js';
export { matrixFromRows, type FloatArray, type Frames, type Matrix } from '../core/arrays/matrix.js';
export { keyedRandom, type Random } from '../core/random.js';
export { columnTexts, recordAt, tableFromColumns } from '../core/text/table.js';
export type { Categories, Table, TextColumn } from '../core/text/table.js';
export type { Dtype, NumberArray, Tensor, TypedArray } from '../core/arrays/tensor.js';
export type { TextOptions } from '../core/io/text-encoding.js';
export type { Device, DeviceOption, WorkEvent, WorkOptions } from '../core/work/work.js';
export type { KernelVariant } from '../numeric/kernel-set.js';
export { kernelVariant } from '../numeric/kernels.js';
