import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default typescript.config(
  { ignores: ['dist', 'prebuilds', 'docs/api', 'sonorant-out', 'src/numeric/wasm-binary.ts'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } }, rules: { eqeqeq: 'error' } },
  { files: ['*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  { files: ['examples/browser/audio/*-worklet.js'], languageOptions: { globals: globals.audioWorklet } },
  {
    files: ['src/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
      'no-console': 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector:
            'CallExpression[callee.name="writeAll"][arguments.0.type="CallExpression"][arguments.1.type!="Identifier"]',
          message: 'If making the parts throws, the file stays locked. Use writeOutput, or make them first.',
        },
      ],
      'no-restricted-properties': [
        'error',
        { object: 'Math', property: 'random', message: 'Draw from keyedRandom, so that results repeat.' },
        { property: 'localeCompare', message: 'Use compareText: the order must not depend on the locale.' },
      ],
    },
  },
  {
    files: ['src/**/*.ts'],
    ignores: ['src/node/**', 'src/server/**', 'src/cli/**'],
    rules: { 'no-restricted-globals': ['error', 'process', 'Buffer'] },
  },
);
