// Walks the exported functions. It finds their options from their source, not from the generated signatures.
import ts from 'typescript';
import { expect, it, vi } from 'vitest';
import * as sonorant from '../../src/node/index.js';

const entries = import.meta.glob(['../../src/entries/*.ts', '../../src/node/entries/*.ts'], { eager: true });
/** The functions behind the checks. */
const originals = Object.fromEntries(
  Object.values(entries).flatMap((entry) =>
    Object.entries(entry).filter(([name, value]) => value !== sonorant[name]),
  ),
);

function parametersOf(original) {
  const [statement] = ts.createSourceFile('f.js', `(${original})`, ts.ScriptTarget.Latest, true).statements;
  return statement.expression.expression.parameters;
}

const isOptions = ({ name, initializer }) =>
  /^(options|work|overrides|settings)$/.test(name.getText()) || initializer?.getText() === '{}';

const FUNCTIONS = Object.keys(sonorant)
  .filter((name) => typeof sonorant[name] === 'function' && /^[a-z]/.test(name))
  .map((name) => ({
    name,
    parameters: parametersOf(
      originals[name] ?? expect.unreachable(`${name} is not checked. Run \`npm run arguments\`.`),
    ),
  }));
const WITH_OPTIONS = FUNCTIONS.flatMap(({ name, parameters }) =>
  parameters.flatMap((parameter, at) => (isOptions(parameter) ? [{ name, at }] : [])),
);

/** What the call threw or rejected with. */
async function failureOf(name, args) {
  try {
    await sonorant[name](...args);
  } catch (error) {
    return error;
  }
}

it('finds the functions and their options', () => {
  expect(FUNCTIONS.length).toBeGreaterThan(150);
  expect(WITH_OPTIONS.length).toBeGreaterThan(100);
});

it('lets no function ignore a misspelt option', async () => {
  const printed = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const silent = [];
  for (const { name, at } of WITH_OPTIONS) {
    const heard = [];
    const options = { misspeltKey: 1, onEvent: ({ message }) => heard.push(message) };
    // Promises for the other arguments, so that nothing runs.
    const failure = await failureOf(name, [...Array(at).fill(Promise.resolve()), options]);
    if (
      ![...heard, failure?.message].some((text) =>
        text?.startsWith(`${name}: There is no option \`misspeltKey\``),
      )
    )
      silent.push(name);
  }
  printed.mockRestore();
  expect(silent).toEqual([]);
});

it.each([
  ['a promise', Promise.resolve()],
  ['nothing', undefined],
  ['a symbol', Symbol()],
])('gives every function our own error for %s as its first argument', async (_, value) => {
  const wrong = [];
  for (const { name, parameters } of FUNCTIONS) {
    const [first] = parameters;
    if (!first || (value === undefined && first.initializer)) continue;
    const failure = await failureOf(name, [value]);
    if (failure?.code !== 'bad-option' || failure.where !== name) wrong.push(`${name}: ${failure}`);
  }
  expect(wrong).toEqual([]);
});

it('keeps the name and length of each function, and rejects from an asynchronous one', async () => {
  for (const { name } of FUNCTIONS) {
    const [checked, original] = [sonorant[name], originals[name]];
    expect([checked.name, checked.length]).toEqual([original.name, original.length]);
    if (original.constructor.name === 'AsyncFunction') await expect(checked(Symbol())).rejects.toThrow(name);
  }
});
