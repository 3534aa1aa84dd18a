import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { expect, it } from 'vitest';
import { checkedModules } from '../../scripts/argument-checks/modules.js';
import { CHECKOUT } from '../support/programs.js';

const read = (path) => readFileSync(join(CHECKOUT, path), 'utf8');
const PATHS = ['src/checked', 'src/node/checked'].flatMap((folder) =>
  readdirSync(join(CHECKOUT, folder)).map((name) => `${folder}/${name}`),
);

it('has checks that are as the types say', () => {
  const modules = checkedModules(CHECKOUT);
  expect(Object.keys(modules).sort()).toEqual(PATHS.toSorted());
  expect(
    PATHS.filter((path) => read(path) !== modules[path]),
    'Run `npm run arguments`.',
  ).toEqual([]);
});

it("publishes the original functions' declarations, with their comments", () => {
  const { stripInternal } = JSON.parse(read('tsconfig.build.json')).compilerOptions;
  const compilerOptions = { stripInternal, removeComments: true };
  const { outputText } = ts.transpileDeclaration(read('src/checked/audio.ts'), { compilerOptions });
  expect(outputText.trim()).toBe("export * from '../entries/audio.js';");
});
