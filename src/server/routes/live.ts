// Live audio over a WebSocket: binary messages in, and JSON events out.
import { on } from 'node:events';
import { promisify } from 'node:util';
import type { WebSocket } from 'ws';
import { z } from 'zod';
import type { LiveEvent, LiveStream } from '../../speakers/live/live-types.js';
import { MOST_DECIDE_WITHIN } from '../../speakers/live/observer.js';
import { FAILURE, IDENTIFICATION, VERDICT } from '../answers.js';
import { TIMEOUT_SECONDS } from '../limits.js';
import { DECIDING, flag, numeric, RAW, speakerName, top } from '../parameters.js';
import { refusal } from '../refusals.js';
import { socketRoute } from '../route.js';

/** RFC 6455, section 7.4.1. */
const [NORMAL, GOING_AWAY] = [1000, 1001];

const time = z.number().describe('Seconds of audio since the first sample.');
const { ranking, speechSeconds } = IDENTIFICATION;

/** WebM and Ogg, as MediaRecorder makes them, and FLAC. As samples they are noise, in which nobody ever speaks. */
const CONTAINERS = ['\x1aE\xdf\xa3', 'OggS\0', 'fLaC\0'];

function checkIsBare(first: Buffer): void {
  if (!CONTAINERS.some((start) => first.toString('latin1', 0, start.length) === start)) return;
  const remedy = 'Send bare samples, such as `ffmpeg -i INPUT -f s16le -` writes.';
  throw refusal('bad-option', undefined, 'The audio is compressed, which a stream cannot be.', remedy);
}

async function talk(socket: WebSocket, stream: LiveStream, stopping: AbortSignal): Promise<void> {
  const send = promisify<string, void>(socket.send.bind(socket));
  const sendAll = async (events: readonly LiveEvent[]): Promise<void> => {
    for (const event of events) await send(JSON.stringify(event));
  };
  const leaving = new AbortController();
  const leave = (): void => leaving.abort();
  // Past two waiting messages the socket is paused, so a client can send no faster than its audio is scored.
  const options = { signal: leaving.signal, close: ['close'], highWaterMark: 2 };
  const messages = on(socket, 'message', options) as AsyncIterable<[Buffer, boolean]>;
  let idle = setTimeout(leave, 1000 * TIMEOUT_SECONDS.live);
  let count = 0;
  stopping.addEventListener('abort', leave);
  if (stopping.aborted) leave();
  try {
    for await (const [bytes, isBinary] of messages) {
      clearTimeout(idle);
      if (!isBinary && bytes.toString().trim() === 'end') break;
      if (!isBinary)
        throw refusal(
          'bad-option',
          undefined,
          'A text message came.',
          'Send audio as binary messages, then the text "end".',
        );
      if (count++ === 0) checkIsBare(bytes);
      await sendAll(await stream.push(bytes));
      idle = setTimeout(leave, 1000 * TIMEOUT_SECONDS.live);
    }
  } catch (error) {
    if (!leaving.signal.aborted) throw error;
  } finally {
    clearTimeout(idle);
    stopping.removeEventListener('abort', leave);
    socket.resume();
  }
  await sendAll(await stream.finish());
  if (!leaving.signal.aborted) return socket.close(NORMAL);
  socket.close(GOING_AWAY, stopping.aborted ? 'The server is stopping.' : 'No audio came.');
}

export const live = socketRoute({
  method: 'GET',
  path: '/live',
  name: 'live',
  summary:
    'A WebSocket. Send bare samples as binary messages of any size, then the text `end`. Each event comes as a JSON message.',
  query: z.strictObject({
    ...RAW,
    format: RAW.format.optional().describe('The kind of samples: s16le by default.'),
    speaker: speakerName
      .optional()
      .describe('Verifies this speaker. By default any of the enrolled is identified.'),
    follow: flag('Says who is speaking now, for each stretch of speech. By default there is one decision.'),
    decideWithin: numeric(z.number().min(1).max(MOST_DECIDE_WITHIN))
      .optional()
      .describe('The seconds of speech by which there is a decision.'),
    top,
    ...DECIDING,
  }),
  answer: z.discriminatedUnion('type', [
    z.object({ type: z.enum(['speech-start', 'speech-end']), time }),
    z.object({
      type: z.literal('scores'),
      time,
      start: time,
      speechSeconds,
      ranking,
      threshold: VERDICT.threshold,
    }),
    z.object({
      type: z.literal('decision'),
      time,
      start: time,
      ...IDENTIFICATION,
      threshold: VERDICT.threshold.optional(),
    }),
    z.object({ type: z.literal('error'), ...FAILURE.shape }),
  ]),
  async connect({ gallery, others, admission, query, signal }) {
    const stream = await gallery.listen({ format: 's16le', ...query, others, signal });
    return (socket) => talk(socket, stream, admission.stopping);
  },
});
