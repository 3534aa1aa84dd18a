// Downloaded models, kept where Hugging Face's own tools keep them, so that each finds the other's.
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { messageOf, SonorantError } from '../core/errors.js';
import { downloadHubFile, isIntact, type HubFile, type HubOptions } from '../core/io/hub-file.js';
import { writeOwnFile } from '../core/io/write-file.js';
import { files } from '../core/platform.js';
import { note, warn } from '../core/work/work.js';

export function hubCachePath({ repository, revision, path }: HubFile): string {
  const { HF_HUB_CACHE, HF_HOME, XDG_CACHE_HOME } = process.env;
  const home = HF_HOME || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'huggingface');
  return join(
    HF_HUB_CACHE || join(home, 'hub'),
    `models--${repository.replace('/', '--')}`,
    'snapshots',
    revision,
    path,
  );
}

/** The file from the cache, or else downloaded into it. Two processes may both download: each renames a whole file. */
export async function cachedHubFile(file: HubFile, options: HubOptions): Promise<Uint8Array> {
  const path = hubCachePath(file);
  const kept = files().stat(path)?.kind === 'file' ? readFileSync(path) : undefined;
  if (kept && isIntact(file, kept)) return kept;
  const { HF_ENDPOINT, HF_TOKEN, HF_HUB_OFFLINE = '' } = process.env;
  if (/^(1|true|yes|on)$/i.test(HF_HUB_OFFLINE)) {
    throw new SonorantError('missing-file', {
      where: path,
      problem: `The model is ${kept ? 'damaged' : 'not in the cache'}, and HF_HUB_OFFLINE forbids downloading it.`,
      remedy: `Run once with that unset. ${file.alternative}`,
    });
  }
  if (kept) warn(options, `${path} does not match its checksum, so it is downloaded again.`);
  const { endpoint = HF_ENDPOINT || undefined, token = HF_TOKEN } = options;
  const bytes = await downloadHubFile(file, { ...options, endpoint, token });
  try {
    writeOwnFile(path, [bytes]);
    note(options, `Downloaded ${file.path} to ${dirname(path)}.`);
  } catch (error) {
    warn(options, `The model could not be kept, and will be downloaded again next time: ${messageOf(error)}`);
  }
  return bytes;
}
