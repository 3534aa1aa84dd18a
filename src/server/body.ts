// The recordings in a request: the body itself, whatever its Content-Type, or the files of a multipart form.
import type { IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { Busboy } from '@fastify/busboy';
import { messageOf, SonorantError } from '../core/errors.js';
import type { Place } from './admission.js';
import { MOST_FILES } from './limits.js';
import { refusal } from './refusals.js';

export function checkSize(bytes: number, maxMegabytes: number): void {
  if (bytes <= maxMegabytes * 1e6) return;
  const remedy = 'Send a shorter or compressed recording, or start the server with a higher --max-megabytes.';
  throw refusal('limit', 'too-large', `The body is larger than the limit of ${maxMegabytes} MB.`, remedy);
}

async function* boundedChunks(
  request: IncomingMessage,
  place: Place,
  maxMegabytes: number,
): AsyncGenerator<Buffer> {
  let size = 0;
  // The connection must outlive a refusal, to carry it.
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    checkSize((size += chunk.length), maxMegabytes);
    place.hold(chunk.length);
    yield chunk;
  }
}

/** Their names, which the client chose, are not used. */
async function formFiles(type: string, chunks: AsyncIterable<Buffer>): Promise<Buffer[]> {
  const bad = (problem: string): SonorantError =>
    refusal('bad-option', undefined, problem, 'Send each recording as a file, and options in the query.');
  const files: Promise<Buffer>[] = [];
  try {
    const form = new Busboy({ headers: { 'content-type': type }, limits: { files: MOST_FILES, fields: 0 } });
    form.on('file', (_, file) => {
      const bytes = buffer(file);
      bytes.catch(() => {}); // The form fails too.
      files.push(bytes);
    });
    form.on('fieldsLimit', () => form.destroy(bad('The form has a part that is not a file.')));
    form.on('filesLimit', () => form.destroy(bad(`The form has more than ${MOST_FILES} files.`)));
    await pipeline(chunks, form);
    return await Promise.all(files);
  } catch (error) {
    throw error instanceof SonorantError ? error : bad(`The form cannot be read (${messageOf(error)}).`);
  }
}

export async function readFiles(
  request: IncomingMessage,
  place: Place,
  maxMegabytes: number,
): Promise<Buffer[]> {
  const type = request.headers['content-type'] ?? '';
  const chunks = boundedChunks(request, place, maxMegabytes);
  if (/^multipart\/form-data *;.*boundary=/i.test(type)) return formFiles(type, chunks);
  const parts: Buffer[] = [];
  for await (const chunk of chunks) parts.push(chunk);
  return parts.length > 0 ? [Buffer.concat(parts)] : [];
}
