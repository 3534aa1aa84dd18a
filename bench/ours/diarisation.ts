import { totalSeconds, unionOf } from '../../dist/corpus/turns/turn.js';
import { diarize, inlineExecutor, openRecogniser } from '../../dist/node/index.js';
import { serve } from '../serve.js';

const [wav, detector, encoder] = process.argv.slice(2);
const opened = await openRecogniser(encoder);
await opened.close();

await serve(
  () => diarize(wav, { model: opened.model, detector, executor: inlineExecutor }),
  ({ turns }) => [totalSeconds(unionOf(turns))],
);
