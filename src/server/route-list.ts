import type { Route } from './route.js';
import { health, openApi } from './routes/about.js';
import { compare, identify, verify } from './routes/decisions.js';
import { diarize } from './routes/diarize.js';
import { embed } from './routes/embed.js';
import { live } from './routes/live.js';
import { enroll, listSpeakers, removeSpeaker, renameSpeaker } from './routes/speakers.js';

export const ROUTES: readonly Route[] = [
  health,
  openApi,
  enroll,
  verify,
  identify,
  compare,
  embed,
  diarize,
  live,
  listSpeakers,
  renameSpeaker,
  removeSpeaker,
];
