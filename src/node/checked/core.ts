// Written by `npm run arguments` from the types of the exported functions. Do not edit.

import { checked } from '../../core/arguments/checked.js';

import * as entry from '../entries/core.js';

import * as shapes from '../../checked/shapes.js';

export * from '../entries/core.js';

/** @internal */ export const queueExecutor = /* @__PURE__ */ checked('queueExecutor', entry.queueExecutor, { parameters: { url: 'string', options: ['undefined', shapes.QueueOptions] } });

/** @internal */ export const threadExecutor = /* @__PURE__ */ checked('threadExecutor', entry.threadExecutor, { parameters: { count: ['number', 'undefined', { optional: { threads: 'number' } }] } });
