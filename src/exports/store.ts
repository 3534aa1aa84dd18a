export { loadCharacterVocabulary, saveCharacterVocabulary } from '../data/tts/character-file.js';
export {
  decodeCharacters,
  encodeCharacters,
  fitCharacterVocabulary,
  type CharacterVocabulary,
  type EncodedText,
  type TextNormalisation,
} from '../data/tts/characters.js';
export { openPaddedTtsItems, type PaddedTtsOptions } from '../data/tts/padded-items.js';
export {
  promptBatches,
  readPrompts,
  type PromptBatch,
  type PromptBatches,
  type PromptOptions,
} from '../data/tts/prompts.js';
export { ttsBatches, unpadFrames, type TtsBatch, type TtsBatchOptions } from '../data/tts/tts-batches.js';
export { ttsItems, type TtsItemsOptions } from '../data/tts/tts-items.js';
export {
  fitTtsSetup,
  loadTtsSetup,
  saveTtsSetup,
  ttsAudio,
  type FitTtsSetupOptions,
  type TtsSetup,
} from '../data/tts/tts-setup.js';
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
export type { SkippedItem } from '../store/build-store.js';
export type { StoreReference } from '../store/store-reference.js';
