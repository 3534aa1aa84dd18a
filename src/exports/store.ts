export {
  exportStore,
  type ExportedStore,
  type ExportFormat,
  type ExportStoreOptions,
} from '../pipeline/export-store.js';
export { importStore, type ImportedStore, type ImportStoreOptions } from '../pipeline/import-store.js';
export { checkStore, type DamagedFile, type StoreCheck } from '../store/check-store.js';
export { cleanCaches, type CleanedPath, type CleanReport } from '../store/clean-caches.js';
export { isStore } from '../store/description.js';
export { openStore } from '../store/open-store.js';
export type { Store, StoreArray, StoreDtype, StoreRange } from '../store/store.js';
export type { StoreRows } from '../store/stored-values.js';
export { writeStore, type StoreItem, type WriteStoreOptions } from '../store/write-store.js';
