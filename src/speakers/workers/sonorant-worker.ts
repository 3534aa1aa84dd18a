// The worker script that Vite and webpack find by themselves. Up to version 7, Vite fails a whole build if a worker
// would have several chunks, so this one holds every module that the worker imports lazily.
import * as opus from '@audio/decode-opus/core';
import * as vorbis from '@wasm-audio-decoders/ogg-vorbis';
import * as mp3 from 'mpg123-decoder';
import * as parquet from '../../corpus/formats/parquet-file.js';
import { serveRecogniser } from './serve-recogniser.js';

// A bundler drops an import that nothing uses.
Object.assign(globalThis, { sonorantModules: [opus, vorbis, mp3, parquet] });
serveRecogniser();
