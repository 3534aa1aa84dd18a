export { isStore } from '../store/description.js';
export { openStore } from '../store/open-store.js';
export type { Store, StoreArray, StoreDtype, StoreRange } from '../store/store.js';
export type { StoreRows } from '../store/stored-values.js';
export { writeStore, type StoreItem, type WriteStoreOptions } from '../store/write-store.js';
