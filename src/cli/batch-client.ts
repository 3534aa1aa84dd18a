// The protocol of the Python package, which python/sonorant/_client.py speaks. Standard input brings what an
// earlier run prepared, after its length in 8 bytes, and then stays open for as long as the reader lives. Standard
// output takes safetensors files end to end, with JSON in the metadata: one description, or a file for each batch.
// An empty file says that there is no more. One that says only `ring` moves the rest to shared memory.
import { deserialize, serialize } from 'node:v8';
import type { Tensor } from '../core/arrays/tensor.js';
import { SonorantError } from '../core/errors.js';
import { workOf } from '../core/work/work.js';
import type { CorpusOptions } from '../corpus/corpus.js';
import type { BatchState } from '../data/batches/batch-state.js';
import { batchReader } from '../data/batches/iterate.js';
import { followRecipe, plainRecipe, type PlainRecipe } from '../data/dataset/recipe.js';
import { allowLargerBuffers } from '../data/dataset/spare-buffers.js';
import { iterateOptionsOf } from '../data/loader/batch-options.js';
import { batchSamples, type Naming } from '../data/loader/batch-samples.js';
import type { BatchSettings } from '../data/loader/batch-settings.js';
import { preparedBatches, type Prepared } from '../data/loader/prepared-batches.js';
import { encodeSafetensors } from '../store/records/safetensors.js';
import { ringWriter, type WriteParts } from './batch-ring.js';

const PROTOCOL = 1;

export interface ClientRequest {
  readonly protocol: number;
  /** The settings that no flag can hold, as in a file. */
  readonly settings?: unknown;
  /** Where the settings name none. */
  readonly shard?: string;
  /** How many such processes share this machine. */
  readonly processes?: number;
  readonly pairedTokens?: boolean;
  /** To check. */
  readonly state?: BatchState;
  /** The batches to send. Without it, they are only described. */
  readonly stream?: { readonly firstEpoch: number; readonly firstStep: number; readonly stride: number };
}

export function parseRequest(text: string): ClientRequest {
  const request = JSON.parse(text) as ClientRequest;
  if (request.protocol === PROTOCOL) return request;
  throw new SonorantError('unsupported', {
    problem: `The Python package speaks version ${request.protocol} of its protocol, and this command version ${PROTOCOL}.`,
    remedy: 'Install both from one release.',
  });
}

/** The bytes that standard input brings. Its end, even by a kill of the reader, ends this process. */
export function readInput(): Promise<Buffer> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let [received, total] = [0, Infinity];
    process.stdin.on('end', () => process.exit());
    process.stdin.on('data', function collect(chunk: Buffer) {
      chunks.push(chunk);
      received += chunk.length;
      if (total === Infinity && received >= 8) total = 8 + Number(Buffer.concat(chunks).readBigUInt64LE());
      if (received < total) return;
      process.stdin.off('data', collect);
      resolve(Buffer.concat(chunks.splice(0)).subarray(8));
    });
  });
}

const pack = (prepared: Prepared): Uint8Array =>
  serialize('items' in prepared ? { ...prepared, items: plainRecipe(prepared.items) } : prepared);

export async function unpack(bytes: Uint8Array): Promise<Prepared> {
  const packed = deserialize(bytes) as { items?: PlainRecipe };
  return (packed.items ? { ...packed, items: await followRecipe(packed.items) } : packed) as Prepared;
}

const toOutput: WriteParts = (parts) =>
  new Promise((resolve) => {
    process.stdout.cork();
    parts.forEach((part, i) => process.stdout.write(part, i === parts.length - 1 ? resolve : undefined));
    process.stdout.uncork();
  });

const reply = (tensors: Readonly<Record<string, Tensor>>, fields?: object): Uint8Array[] =>
  encodeSafetensors(tensors, fields && { json: JSON.stringify(fields) });

async function batchWriter(): Promise<WriteParts> {
  const toRing = ringWriter(toOutput);
  if (toRing) await toOutput(reply({}, { ring: true }));
  return toRing ?? toOutput;
}

/** Our names become snake case, as in `same_word`, and the user's stay as they are. */
function inPython({ labels = [], arrays = [], untimed = [] }: BatchSettings): Naming {
  const users = new Set([...labels, ...arrays, ...untimed]);
  const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return { nameOf: (name) => (users.has(name) ? name : snakeCase(name)), reserved: ['ids', 'texts', 'info'] };
}

export async function answer(
  request: ClientRequest,
  prepared: Prepared,
  isNew: boolean,
  options: CorpusOptions,
): Promise<void> {
  const { stream, state, shard, pairedTokens } = request;
  const whole = { pairedTokens, shard: '0/1', epochs: 1, endless: false, steps: undefined };
  const settings = {
    shard,
    ...prepared.settings,
    ...(!isNew && { resume: undefined }),
    ...(pairedTokens && whole),
  };
  // The description has given the warnings already.
  const work = { ...workOf(options), ...(stream && { onEvent: undefined }) };
  const configured = await preparedBatches({ ...prepared, settings }, work);
  const start = stream ?? (state && { state, firstEpoch: undefined });
  const reading = {
    ...iterateOptionsOf(settings),
    ...start,
    ...work,
    reuseBuffers: true,
  };
  const iterator = batchReader(configured.batches, reading);
  const send = stream ? await batchWriter() : toOutput;
  if (stream) {
    allowLargerBuffers();
    for await (const { arrays, lists, info } of batchSamples(iterator, configured, inPython(settings)))
      await send(reply(arrays, { ...lists, info }));
  } else {
    const data = isNew ? pack(prepared) : new Uint8Array();
    const steps = iterator.steps < Infinity ? iterator.steps : null;
    const wordPairs = prepared.kind === 'word-pairs' ? { ...prepared.tokens, out: prepared.path } : null;
    const description = { steps, state: iterator.state(), labels: configured.labels, wordPairs };
    await send(reply({ prepared: { shape: [data.length], data } }, description));
  }
  await send(reply({}));
}
