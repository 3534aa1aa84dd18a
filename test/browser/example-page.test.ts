import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeWith } from '../support/needs.js';
import { attempt, CHECKOUT } from '../support/programs.js';
import { checkingCases } from './example-page/checking.js';
import { conversationCases } from './example-page/conversations.js';
import { examplePage } from './example-page/driver.js';
import { modelCases, neuralCases } from './example-page/models.js';
import { peopleCases } from './example-page/people.js';

test('the server refuses a file that is no model', async () => {
  const serve = join(CHECKOUT, 'examples', 'browser', 'serve.js');
  const { failed, stderr } = await attempt(process.execPath, [serve, serve]);
  expect(failed).toBe(true);
  expect(stderr).toMatch(/^\S+serve\.js: .*\n$/);
});

// One file, so that all the cases share a browser.
describeWith(['chromium', 'ffmpeg'], 'the example page', () => {
  const app = examplePage();
  peopleCases(app);
  checkingCases(app);
  conversationCases(app);
  modelCases(app);
  describeWith(['shared'], 'with the neural model', () => neuralCases(app));
});
