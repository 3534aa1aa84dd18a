// Written by `npm run arguments` from the types of the exported functions. Do not edit.

import { checked } from '../../core/arguments/checked.js';

import * as entry from '../entries/speakers.js';

export * from '../entries/speakers.js';

/** @internal */ export const loadStarterRecogniser = /* @__PURE__ */ checked('loadStarterRecogniser', entry.loadStarterRecogniser, { parameters: {} });
