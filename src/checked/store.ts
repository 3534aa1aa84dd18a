// Written by `npm run arguments` from the types of the exported functions. Do not edit.

import { checked } from '../core/arguments/checked.js';

import * as entry from '../entries/store.js';

import * as shapes from './shapes.js';

export * from '../entries/store.js';

/** @internal */ export const checkStore = /* @__PURE__ */ checked('checkStore', entry.checkStore, { parameters: { path: 'string', work: ['undefined', shapes.WorkOptions] }, async: true });

/** @internal */ export const cleanCaches = /* @__PURE__ */ checked('cleanCaches', entry.cleanCaches, { parameters: { root: 'string', options: ['undefined', { optional: { dryRun: 'boolean' } }] } });

/** @internal */ export const exportStore = /* @__PURE__ */ checked('exportStore', entry.exportStore, { parameters: { store: shapes.Store, out: 'string', options: ['undefined', shapes.ExportStoreOptions] }, async: true });

/** @internal */ export const importStore = /* @__PURE__ */ checked('importStore', entry.importStore, { parameters: { inputs: ['string', { each: 'string' }], out: 'string', options: ['undefined', shapes.ImportStoreOptions] }, async: true });

/** @internal */ export const isStore = /* @__PURE__ */ checked('isStore', entry.isStore, { parameters: { path: 'string' } });

/** @internal */ export const joinStores = /* @__PURE__ */ checked('joinStores', entry.joinStores, { parameters: { stores: { each: shapes.Store }, out: 'string', options: ['undefined', shapes.JoinStoresOptions] }, async: true });

/** @internal */ export const openStore = /* @__PURE__ */ checked('openStore', entry.openStore, { parameters: { path: 'string' } });

/** @internal */ export const writeStore = /* @__PURE__ */ checked('writeStore', entry.writeStore, { parameters: { path: 'string', items: { each: shapes.StoreItem }, options: ['undefined', shapes.WriteStoreOptions] }, async: true });
