// Bundles the example page and serves it to this machine alone.
//   npm run demo [-- MODEL.safetensors] [--port N]
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, extname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { loadRecogniser } from 'sonorant';

const TYPES = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript' };
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

function fail(error) {
  console.error(error.code === 'EADDRINUSE' ? `Port ${error.port} is taken. Pass --port 0.` : error.message);
  process.exit(1);
}

async function bundlePage(modelPath) {
  const model = readFileSync(modelPath);
  loadRecogniser(model); // A wrong file is better refused here than in the page.
  const { outputFiles } = await build({
    entryPoints: [beside('main.js'), beside('capture-worklet.js')],
    bundle: true,
    splitting: true, // The MP3 and Ogg decoders then load only when a file needs them.
    format: 'esm',
    minify: true,
    outdir: 'page',
    write: false,
  });
  return new Map([
    ...outputFiles.map(({ path, contents }) => [basename(path), contents]),
    ...['index.html', 'style.css'].map((name) => [name, readFileSync(beside(name))]),
    ['model.safetensors', model],
  ]);
}

async function serve() {
  const { values, positionals } = parseArgs({
    options: { port: { type: 'string', default: '8000' } },
    allowPositionals: true,
  });
  const files = await bundlePage(
    positionals[0]
      ? resolve(process.env.INIT_CWD ?? '.', positionals[0])
      : new URL(import.meta.resolve('sonorant/starter.safetensors')),
  );
  const server = createServer((request, response) => {
    const name = request.url.split('?')[0].slice(1) || 'index.html';
    const type = TYPES[extname(name)];
    response.writeHead(files.has(name) ? 200 : 404, {
      'Content-Type': type ? `${type}; charset=utf-8` : 'application/octet-stream',
      'Cache-Control': 'no-store',
    });
    response.end(files.get(name));
  });
  server.on('error', fail).listen(Number(values.port), '127.0.0.1', () => {
    console.log(`Open http://127.0.0.1:${server.address().port}/ in a browser. Ctrl-C stops the server.`);
  });
}

await serve().catch(fail);
