// The `sonorant/store` entry: the array store, with import and export.
export { exportStore } from '../store/exchange/export-store.js';
export type { ExportedStore, ExportFormat, ExportStoreOptions } from '../store/exchange/export-store.js';
export { importStore, type ImportedStore, type ImportStoreOptions } from '../store/exchange/import-store.js';
export type { SkippedItem } from '../store/build-store.js';
export { checkStore, type DamagedFile, type StoreCheck } from '../store/check-store.js';
export { cleanCaches, type CleanedPath, type CleanReport } from '../store/cache/clean-caches.js';
export { isStore } from '../store/description.js';
export { joinStores, type JoinStoresOptions } from '../extraction/join-stores.js';
export { openStore } from '../store/open-store.js';
export type { StoreReference } from '../store/store-reference.js';
export type { Store, StoreArray, StoreDtype, StoreRange } from '../store/store.js';
export type { StoreRows } from '../store/shards/stored-values.js';
export { writeStore, type StoreItem, type WriteStoreOptions } from '../store/write-store.js';
