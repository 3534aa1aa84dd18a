import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { featureSettings } from '../../src/features/settings/presets.js';
import { readFeatureSettings } from '../../src/features/settings/read-settings.js';
import { scratchFolder } from '../support/scratch.js';

function read(content: string | Uint8Array, options = {}) {
  const path = join(scratchFolder(), 'settings.yaml');
  writeFileSync(path, content);
  return readFeatureSettings(path, options);
}

describe('featureSettings', () => {
  it('lets a length in one unit replace one in the other', () => {
    expect(featureSettings('librosa-mel', { hopSeconds: 0.01, bands: undefined })).toMatchObject({
      hopSeconds: 0.01,
      hopSamples: null,
      bands: 128,
    });
  });

  it.each([
    [{ band: 3 }, /no feature setting "band"/],
    [{ bands: 2.5 }, /bands is 2.5/],
    [{ bands: 10 }, /10 bands cannot give 13 cepstra/],
    [{ energy: 'yes' }, /true or false/],
    [{ hopSeconds: 10 }, /from 0.0001 to 4/],
    [{ hopSeconds: 0.01, hopSamples: 160 }, /both set/],
    [{ log: 'none' }, /needs a logarithm/],
  ])('refuses %j', (overrides, message) =>
    expect(() => featureSettings('kaldi-mfcc', overrides)).toThrow(message),
  );
});

describe('a settings file', () => {
  const expected = featureSettings('whisper', { bands: 128, dynamicRange: null });
  const yaml = '# large-v3\npreset: whisper\nbands: 128\ndynamicRange: null\n';

  it.each([
    ['YAML', yaml],
    ['JSON with tabs', JSON.stringify({ preset: 'whisper', bands: 128, dynamicRange: null }, null, '\t')],
    ['every setting and no preset', JSON.stringify(expected)],
    ['UTF-16 with CRLF', Buffer.from(`\ufeff${yaml.replaceAll('\n', '\r\n')}`, 'utf16le')],
    ['names spelt as flags', 'preset: whisper\nbands: 128\ndynamic-range: none'],
  ])('may be %s', async (_, content) => expect(await read(content)).toEqual(expected));

  it("takes the caller's preset over its own", async () => {
    expect(await read(yaml, { preset: 'kaldi-fbank' })).toEqual(
      featureSettings('kaldi-fbank', { bands: 128 }),
    );
  });

  it.each([
    ['', /holds no settings/],
    ['- whisper', /by name/],
    ['bands: 80', /names no preset/],
    ['preset: wisper', /preset: .*"whisper"/],
    ['preset: whisper\nbands: 80\nbands: 40', /unique at line 3/],
    ['preset: whisper\nhop_seconds: 0.01\nhopSeconds: 0.02', /twice/],
    ['preset: whisper\nhopSeconds: 0,01', /hopSeconds is "0,01"/],
    ['preset: whisper\nmels: 80', /no feature setting "mels"/],
  ])('is refused by name when it holds %j', async (content, message) => {
    const { where, problem } = await read(content).catch((error) => error);
    expect(where).toMatch(/settings.yaml$/);
    expect(problem).toMatch(message);
  });
});
