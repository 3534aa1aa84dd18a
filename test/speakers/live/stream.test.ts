import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { BYTE_TABLES } from '../../../src/audio/formats/byte-samples.js';
import * as s from '../../../src/node/index.js';
import { noise } from '../../features/signals.js';
import { CLI } from '../../support/cli.js';
import { describeWith, shared } from '../../support/needs.js';
import { CHECKOUT, succeed } from '../../support/programs.js';
import { scratchFolder } from '../../support/scratch.js';
import { joined, mono, say, tone } from '../voices.js';

const cwd = scratchFolder();
const voice = (speaker, take) => say(speaker, take).channels[0];
const hush = (seconds) => noise(16000 * seconds).map((x) => x / 300);
const toInt16 = (samples) => Int16Array.from(samples, (x) => Math.round(32767 * x));
const bytesOf = (samples) => new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength);
const only = (type, events) => events.filter((event) => event.type === type);

// Synthetic voices are all alike to the starter, so these tests give it a threshold, and ask which is best.
const threshold = 15;
const turns = [voice(0, 2), voice(5, 2)];
const talk = toInt16(joined(hush(1), turns[0], hush(1), turns[1], hush(0.3)));

let recogniser, speakers, followed;
beforeAll(async () => {
  recogniser = await s.openRecogniser('starter', { threads: 0 });
  speakers = [];
  for (const n of [0, 5, 6]) speakers.push(await recogniser.enroll(`s${n}`, [say(n, 0), say(n, 1)]));
  s.saveSpeakers(join(cwd, 'speakers.safetensors'), speakers);
  followed = await eventsOf(talk, { follow: true });
});
afterAll(() => recogniser.close());

async function feed(live, samples, sizes = [Infinity]) {
  const events = [];
  for (let at = 0, i = 0; at < samples.length; i++) {
    const chunk = samples.slice(at, (at += sizes[i % sizes.length]));
    const scored = live.push(chunk);
    chunk.fill(7); // a caller may reuse its buffer
    events.push(...(await scored));
  }
  return [...events, ...(await live.finish())];
}

const eventsOf = (samples, options = {}, sizes?) =>
  feed(recogniser.listen(speakers, { sampleRate: 16000, threshold, ...options }), samples, sizes);

describe('a live stream', () => {
  it('finds each turn and its speaker when following, and decides a call once', async () => {
    const second = 2 + turns[0].length / 16000;
    const edges = [1, second - 1, second, second + turns[1].length / 16000];
    const found = followed.filter(({ type }) => type.startsWith('speech'));
    expect(found.map(({ type }) => type.slice(7))).toEqual(['start', 'end', 'start', 'end']);
    found.forEach(({ time }, i) => expect(Math.abs(time - edges[i])).toBeLessThan(0.35));
    expect(only('decision', followed).map(({ speaker }) => speaker)).toEqual(['s0', 's5']);
    const call = await eventsOf(talk, { top: 2 });
    expect(only('decision', call)).toMatchObject([
      { speaker: 's0', speechSeconds: 1, ranking: { length: 2 } },
    ]);
    expect(only('scores', call).at(-1).time).toBeGreaterThan(second + 1);
  });

  it('gives the same events for any chunks of any type, even in the middle of a sample', async () => {
    const follow = true;
    expect(await eventsOf(bytesOf(talk), { follow, format: 's16le' }, [1, 0, 333, 4097])).toEqual(followed);
    expect(
      await eventsOf(
        Float32Array.from(talk, (x) => x / 32768),
        { follow },
        [128],
      ),
    ).toEqual(followed);
  });

  it('takes mu-law and other rates, whatever the chunks', async () => {
    const table = BYTE_TABLES.mulaw;
    const codes = [...table.keys()].sort((a, b) => table[a] - table[b]);
    const line = s.resample(mono(joined(hush(0.5), turns[0])), 11025).channels[0];
    const bytes = Uint8Array.from(line, (x) => codes.find((code) => table[code] >= x));
    const options = { sampleRate: 11025 };
    const events = await eventsOf(bytes, { ...options, format: 'mulaw' }, [160, 7]);
    expect(only('scores', events)[0].ranking[0].speaker).toBe('s0');
    expect(events).toEqual(
      await eventsOf(
        Float32Array.from(bytes, (code) => table[code]),
        options,
      ),
    );
  });

  it('hears no speech in silence, noise, ringing or beeps, and says so once', async () => {
    const bursts = noise(16000).map((x, i) => (i % 4000 < 1500 ? x : x / 300));
    const samples = joined(
      new Float32Array(4000),
      hush(0.5),
      tone(1, 440, 480),
      hush(0.5),
      tone(0.25, 350),
      bursts,
    );
    expect(await eventsOf(samples)).toMatchObject([
      { decision: 'unsure', reason: 'too-little-speech', ranking: [] },
    ]);
    expect(await eventsOf(new Int16Array(), { follow: true })).toEqual([]);
  });

  it('hears channels that cancel, and is unsure of two voices until one is chosen', async () => {
    const stereo = (left, right) =>
      Float32Array.from({ length: 2 * left.length }, (_, i) => (i % 2 ? right : left)[i >> 1]);
    const decided = async (samples, options?) =>
      only('decision', await eventsOf(samples, { channelCount: 2, ...options }));
    const one = joined(hush(0.5), turns[0]);
    expect(
      await decided(
        stereo(
          one,
          one.map((x) => -x),
        ),
      ),
    ).toMatchObject([{ speaker: 's0', warningCodes: ['channels-cancel'] }]);
    const call = stereo(joined(turns[0].subarray(0, 10000), hush(2)), joined(hush(0.75), turns[1], hush(1)));
    expect(await decided(call)).toMatchObject([{ reason: 'several-voices', speaker: null }]);
    expect(await decided(call, { channel: 1 })).toMatchObject([{ speaker: 's5' }]);
  });

  it('refuses a chunk past 30 s of waiting audio, and carries on without it', async () => {
    const live = recogniser.listen(speakers, { sampleRate: 4000 });
    const waiting = live.push(new Int16Array(4000 * 2));
    await expect(live.push(new Int16Array(4000 * 29))).rejects.toMatchObject({
      code: 'limit',
      reason: 'busy',
    });
    expect(live.waitingSeconds).toBe(2);
    await waiting;
    expect(live.waitingSeconds).toBe(0);
    expect(await live.finish()).toMatchObject([{ time: 2 }]);
    await expect(live.push(new Int16Array(1))).rejects.toThrow(/has finished/);
  });

  it('names what is wrong with options and chunks, and stops when cancelled', async () => {
    const listen = (options?) => recogniser.listen(speakers, { sampleRate: 16000, ...options });
    expect(() => recogniser.listen(speakers, {})).toThrow(/sampleRate/);
    expect(() => recogniser.listen([], { sampleRate: 16000 })).toThrow(/Nobody is enrolled/);
    for (const options of [
      { sampleRate: 16 },
      { channel: 1 },
      { decideWithin: 0 },
      { top: 0 },
      { format: 'mp3' },
    ])
      expect(() => listen(options)).toThrow(expect.objectContaining({ code: 'bad-option' }));
    await expect(listen().push(new Uint8Array(2))).rejects.toThrow(/Give `format`/);
    await expect(listen({ format: 'mulaw' }).push(new Int16Array(2))).rejects.toThrow(/s16le samples/);
    const broken = listen();
    await expect(broken.push(hush(1).fill(NaN, 9000))).rejects.toThrow(/Sample 9,000 of the stream is NaN/);
    await expect(broken.finish()).rejects.toMatchObject({ reason: 'not-finite' });
    await expect(listen({ signal: AbortSignal.abort() }).push(talk)).rejects.toMatchObject({
      code: 'cancelled',
    });
  });

  it('gives the same events from workers with a full queue, and from a gallery', async () => {
    const threaded = await s.openRecogniser('starter', { threads: 1, maxWaiting: 0 });
    const gallery = await s.openGallery(join(cwd, 'speakers.safetensors'), threaded);
    const options = { sampleRate: 16000, follow: true, threshold };
    const streams = [threaded.listen(speakers, options), await gallery.listen(options)];
    const [listed, stored] = await Promise.all(streams.map((live) => feed(live, talk)));
    expect(listed).toEqual(followed);
    expect(only('decision', stored).map(({ speaker, time }) => ({ speaker, time }))).toEqual(
      only('decision', followed).map(({ speaker, time }) => ({ speaker, time })),
    );
    await expect(gallery.listen({ ...options, speaker: 'nobody' })).rejects.toMatchObject({
      reason: 'unknown-speaker',
    });
    await gallery.close();
    await threaded.close();
  });

  it('holds no more after two minutes of talk and silence than at its start', async () => {
    writeFileSync(join(cwd, 'talk.raw'), talk);
    const program = `import { readFileSync } from 'node:fs';
      import { loadSpeakers, openRecogniser } from 'sonorant/node';
      const open = await openRecogniser('starter', { threads: 0 });
      const live = open.listen(loadSpeakers(process.argv[1]), { sampleRate: 16000, format: 's16le' });
      async function heldAfter(chunks) {
        for (const chunk of chunks) await live.push(chunk);
        gc(), gc();
        return process.memoryUsage().arrayBuffers;
      }
      const talk = readFileSync(process.argv[2]);
      const early = await heldAfter([talk, talk]);
      console.log(await heldAfter([...Array(8).fill(talk), ...Array(60).fill(new Uint8Array(32000))]) - early);`;
    const paths = ['speakers.safetensors', 'talk.raw'].map((name) => join(cwd, name));
    const flags = ['--expose-gc', '--input-type=module', '-e', program, ...paths];
    // A minute of samples is 3.8 MB as floats.
    expect(parseInt(await succeed(process.execPath, flags, { cwd: CHECKOUT }))).toBeLessThan(1e6);
  });
});

describe('--live', () => {
  const run = (line, input) =>
    spawnSync(process.execPath, [CLI, ...line.split(' ')], { cwd, input, encoding: 'utf8' });
  const wav = () => s.encodeWav(mono(Float32Array.from(talk, (x) => x / 32768)));

  it('prints a decision while standard input is still open', async () => {
    const child = spawn(process.execPath, [CLI, 'identify', '-', '--follow', '--json', '--threshold=15'], {
      cwd,
    });
    const closed = once(child, 'close');
    const bytes = wav();
    const middle = 2 * 16000 * 3 + 1;
    child.stdin.write(bytes.subarray(0, middle));
    const events = [];
    for await (const line of createInterface({ input: child.stdout })) {
      events.push(JSON.parse(line));
      if (events.at(-1).type === 'decision' && child.stdin.writable) child.stdin.end(bytes.subarray(middle));
    }
    expect(await closed).toEqual([0, null]);
    const outline = ({ type, time, speaker }) => [type, time, speaker];
    expect(events.map(outline)).toEqual(followed.map(outline));
  });

  it('verifies bare samples or a file, and refuses a stream with no header', () => {
    const raw = run(
      'verify - --live --speaker s0 --raw s16le --raw-rate 16000 --strict --threshold 15',
      bytesOf(talk),
    );
    expect([raw.status, raw.stdout]).toEqual([
      0,
      expect.stringMatching(/Speech starts\.\n.* s0 .*\n.*This is s0\./),
    ]);
    writeFileSync(join(cwd, 'talk.wav'), wav());
    expect(run('verify talk.wav --live --speaker s6 --strict --threshold 100', '').status).toBe(2);
    expect(run('identify - --live', bytesOf(talk)).stderr).toMatch(
      /standard input: .*WAV header.*--raw and --raw-rate/,
    );
  });
});

describeWith(['shared'], 'a live stream with the neural encoder', () => {
  it('follows two real readers, and names nobody for a third', async () => {
    const neural = await s.openRecogniser(shared('models', 'campplus.onnx'), { threads: 0 });
    const lists = await Promise.all(
      ['enroll', 'test'].map((list) => s.readCorpus(shared('data', 'librispeech', `${list}.csv`))),
    );
    const clipOf = (corpus, name) =>
      s.readAudio(s.utteranceAt(corpus, s.columnTexts(corpus.table, 'speaker').indexOf(name)).path);
    const readers = [...new Set(s.columnTexts(lists[0].table, 'speaker'))].slice(1, 4);
    const known = [];
    for (const name of readers.slice(0, 2))
      known.push(await neural.enroll(name, [await clipOf(lists[0], name)]));
    const clips = await Promise.all(readers.map((name) => clipOf(lists[1], name)));
    const samples = joined(...clips.flatMap(({ channels }) => [channels[0], new Float32Array(16000)]));
    const events = await feed(neural.listen(known, { sampleRate: 16000, follow: true }), samples, [1000]);
    const named = only('decision', events).flatMap(({ speaker, time }) =>
      speaker ? [`${Math.floor(time / 5)} ${speaker}`] : [],
    );
    expect([...new Set(named)]).toEqual([`0 ${readers[0]}`, `1 ${readers[1]}`]);
    expect(only('decision', events).at(-1).decision).toBe('reject');
    await neural.close();
  });
});
