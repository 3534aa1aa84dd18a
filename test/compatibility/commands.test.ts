// A script written against a release keeps working. If this fails, fix the command and leave the fixtures.
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { buildProgram } from '../../dist/cli/program.js';
import { encodeNpy } from '../../src/core/io/npy.js';
import { columnTexts, readCorpus, readScores, writeSyntheticCorpus } from '../../src/node/index.js';
import { startRedis, startWorker } from '../node/cluster.js';
import { sonorantJson } from '../support/cli.js';
import { describeWith } from '../support/needs.js';
import { linkCheckout, succeed } from '../support/programs.js';
import { scratchFolder } from '../support/scratch.js';
import { recorded, RELEASES } from './releases.js';
import { commandsOf, usageOf } from './surface.js';

const SCRIPT = fileURLToPath(new URL('commands.sh', import.meta.url));
const isFlag = (word: string) => word.startsWith('--');

/** The words of an old usage that a command would refuse, and whatever it newly requires. */
function breaks(command, then: string[]): string[] {
  const now = usageOf(command);
  const lostFlags = then.filter(isFlag).filter((word) => {
    const [flag, choices] = word.replace('!', '').split('=');
    const option = command.options.find(({ long }) => long === flag);
    if (!option || (!option.optional && option.required !== (choices !== undefined))) return true;
    return choices && option.argChoices && choices.split('|').some((one) => !option.argChoices.includes(one));
  });
  const wasMandatory = (long: string) =>
    then.some((word) => word.startsWith(`${long}=`) && word.endsWith('!'));
  const demandedFlags = command.options.filter(({ long, mandatory }) => mandatory && !wasMandatory(long));
  const [before, after] = [then, now].map((words) => words.filter((word) => !isFlag(word)));
  return [
    ...lostFlags,
    ...demandedFlags.map(({ long }) => long),
    ...before.filter((word, i) => !after[i] || (word.includes('...') && !after[i].includes('...'))),
    ...after.filter((word, i) => word.startsWith('<') && !before[i]?.startsWith('<')),
  ];
}

let commands;
beforeAll(async () => void (commands = await commandsOf(buildProgram)));

test('each kind of break is noticed', () => {
  const lost = ['--gone', '--json=', '--format=npz|gone'];
  expect(breaks(commands.export, ['[store]', '[more]', ...lost])).toEqual([
    ...lost,
    '--out',
    '[more]',
    '<store>',
  ]);
});

describe.each(RELEASES)('the commands of %s', (release) => {
  test.each(Object.entries<string>(recorded(release, 'commands.json')))(
    '%s keeps its arguments, flags and choices',
    (words, usage) => expect(breaks(commands[words], usage.split(' '))).toEqual([]),
  );
});

describe("a user's script", () => {
  test('has every command of the first release', () => {
    const script = readFileSync(SCRIPT, 'utf8');
    const all = Object.keys(recorded('0.1.0', 'commands.json'));
    expect(all.filter((words) => !script.includes(`\nsonorant ${words} `))).toEqual(['worker']);
  });

  test('runs, and finds the fields that it reads', { timeout: 300_000 }, async () => {
    const cwd = scratchFolder();
    const voices = { speakers: 12, utterances: 5, wordsPerUtterance: 3, sampleRate: 8000 };
    const { table } = await readCorpus(writeSyntheticCorpus(cwd, voices));
    const speakers = columnTexts(table, 'speaker');
    const [first, second] = columnTexts(table, 'path').filter((_, row) => speakers[row] === speakers[0]);
    const weights = { shape: [2, 2], data: Float32Array.of(1, 0, 0, 1) };
    writeFileSync(join(cwd, 'weights.npy'), Buffer.concat(encodeNpy(weights)));
    const env = { ...process.env, PATH: [linkCheckout(cwd), process.env.PATH].join(delimiter) };
    await succeed('bash', [SCRIPT, first, second], { cwd, env });

    const json = (name: string) => JSON.parse(readFileSync(join(cwd, `${name}.json`), 'utf8'));
    expect(json('info')).toMatchObject({ utterances: 60, speakers: 12 });
    expect(json('batches')).toMatchObject({ batches: 3, items: 15 });
    for (const rate of [json('abx').error, json('eval').eer, json('run').eer])
      expect(rate).toBeLessThan(0.45);
    const { accepted, score, threshold } = json('verify');
    expect(accepted).toBe(score >= threshold);
    expect(json('identify').ranking).toMatchObject([{ speaker: 'ann', score }]);
    expect(readScores(join(cwd, 'vector-scores.txt')).scores).toHaveLength(12 * 60);
    expect(readScores(join(cwd, 'scores.txt')).scores).toHaveLength(15);
  });
});

describeWith(['redis-server'], 'worker', () => {
  test("serves a command's tasks", async () => {
    const cwd = scratchFolder();
    const corpus = writeSyntheticCorpus(cwd, { speakers: 2, utterances: 2, wordsPerUtterance: 1 });
    const { url } = await startRedis();
    await startWorker(url, ['--lease', '30']);
    const queue = ['--queue', url, '--queue-folder', cwd, '--queue-wait', '90'];
    const args = ['features', corpus, '--preset', 'kaldi-mfcc', '--out', 'features', ...queue];
    expect(sonorantJson(args, { cwd })).toMatchObject({ items: 4 });
  });
});
