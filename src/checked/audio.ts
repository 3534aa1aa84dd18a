// Written by `npm run arguments` from the types of the exported functions. Do not edit.

import { checked } from '../core/arguments/checked.js';

import * as entry from '../entries/audio.js';

import * as shapes from './shapes.js';

export * from '../entries/audio.js';

/** @internal */ export const augmentAudio = /* @__PURE__ */ checked('augmentAudio', entry.augmentAudio, { parameters: { audio: shapes.Audio, settings: shapes.AugmentSettings, random: shapes.Random }, async: true });

/** @internal */ export const compareChannels = /* @__PURE__ */ checked('compareChannels', entry.compareChannels, { parameters: { audio: shapes.Audio } });

/** @internal */ export const encodeWav = /* @__PURE__ */ checked('encodeWav', entry.encodeWav, { parameters: { audio: shapes.Audio, options: ['undefined', shapes.EncodeWavOptions] } });

/** @internal */ export const openAudio = /* @__PURE__ */ checked('openAudio', entry.openAudio, { parameters: { input: ['string', 'typed array', shapes.ByteSource], options: ['undefined', shapes.OpenAudioOptions] }, async: true, methods: { chunks: { parameters: { options: ['undefined', shapes.ReadAudioOptions] } } } });

/** @internal */ export const readAudio = /* @__PURE__ */ checked('readAudio', entry.readAudio, { parameters: { input: ['string', 'typed array', shapes.ByteSource], options: ['undefined', { optional: { start: 'number', end: 'number', channel: ['number', 'string'], sampleRate: 'number', npyRate: 'number', salvage: 'boolean', onEvent: 'function' }, results: [[['source', 'kind', 'root', 'table'], ['origin', 'commandFolder', 'timeAxis', 'npyRate', 'maxOverrun', 'channel', 'salvage']], [['id', 'where', 'path'], ['start', 'end', 'channel', 'command', 'embeddedRow', 'timeAxis', 'npyRate', 'maxOverrun', 'salvage']]] }] }, async: true });

/** @internal */ export const resample = /* @__PURE__ */ checked('resample', entry.resample, { parameters: { audio: shapes.Audio, sampleRate: 'number' } });

/** @internal */ export const synthesiseSpeech = /* @__PURE__ */ checked('synthesiseSpeech', entry.synthesiseSpeech, { parameters: { options: shapes.SynthesiseSpeechOptions } });

/** @internal */ export const toMono = /* @__PURE__ */ checked('toMono', entry.toMono, { parameters: { audio: shapes.Audio } });
