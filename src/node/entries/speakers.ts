import '../install.js';

export * from '../../checked/speakers.js';
export { loadStarterRecogniser } from '../starter-model.js';
export { openRecogniser } from '../open-recogniser.js';
export { diarize } from '../diarize.js';
export { openGallery } from '../gallery/open-gallery.js';
export type {
  Gallery,
  GalleryEnrollOptions,
  GalleryIdentifyOptions,
  GalleryListenOptions,
} from '../gallery/open-gallery.js';
export type {
  Enrollment,
  GalleryCallOptions,
  GalleryListOptions,
  GalleryRecords,
  OpenGalleryOptions,
} from '../gallery/gallery.js';
export type { Person } from '../gallery/people.js';
