// Written by `npm run arguments` from the types of the exported functions. Do not edit.

import { checked } from '../core/arguments/checked.js';

import * as entry from '../entries/core.js';

import * as shapes from './shapes.js';

export * from '../entries/core.js';

/** @internal */ export const columnTexts = /* @__PURE__ */ checked('columnTexts', entry.columnTexts, { parameters: { table: shapes.Table, name: 'string' } });

/** @internal */ export const defineTask = /* @__PURE__ */ checked('defineTask', entry.defineTask, { parameters: { module: 'string', name: 'string', run: 'function' } });

/** @internal */ export const kernelVariant = /* @__PURE__ */ checked('kernelVariant', entry.kernelVariant, { parameters: {} });

/** @internal */ export const keyedRandom = /* @__PURE__ */ checked('keyedRandom', entry.keyedRandom, { parameters: { seed: 'number', operation: 'string', keys: { each: ['number', 'string'] } }, rest: true });

/** @internal */ export const matrixFromRows = /* @__PURE__ */ checked('matrixFromRows', entry.matrixFromRows, { parameters: { rows: { each: { each: 'number' } } } });

/** @internal */ export const recordAt = /* @__PURE__ */ checked('recordAt', entry.recordAt, { parameters: { table: shapes.Table, row: 'number' } });

/** @internal */ export const tableFromColumns = /* @__PURE__ */ checked('tableFromColumns', entry.tableFromColumns, { parameters: { columns: 'object' } });
