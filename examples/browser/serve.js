// Bundles the example page and serves it to this machine alone.
//   npm run demo [-- MODEL] [--port N]
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { loadRecogniser } from 'sonorant/speakers';
import { bundleSite, siteServer } from './site.js';

/** @param {Error & { code?: string, port?: number }} error */
function fail(error) {
  console.error(error.code === 'EADDRINUSE' ? `Port ${error.port} is taken. Pass --port 0.` : error.message);
  process.exit(1);
}

async function serve() {
  const { values, positionals } = parseArgs({
    options: { port: { type: 'string', default: '8000' } },
    allowPositionals: true,
  });
  const model = positionals[0] && resolve(process.env.INIT_CWD ?? '.', positionals[0]);
  if (model && !/\.onnx$/i.test(model)) loadRecogniser(model); // A wrong file is better refused here than in the page.
  const settings = { model, endpoint: process.env.HF_ENDPOINT || undefined };
  const server = siteServer(await bundleSite(settings), settings);
  server.on('error', fail).listen(Number(values.port), '127.0.0.1', () => {
    console.log(`Open http://127.0.0.1:${server.address().port}/ in a browser. Ctrl-C stops the server.`);
  });
}

await serve().catch(fail);
