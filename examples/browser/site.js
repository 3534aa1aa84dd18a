// The example page as files in memory, and a server that hands them out.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const ENTRY_POINTS = {
  main: 'main.tsx',
  style: 'style/style.css',
  'recogniser-worker': 'recogniser-worker.ts',
  'clip-worker': 'audio/clip-worker.ts',
  'capture-worklet': 'audio/capture-worklet.js',
};
const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.wasm': 'application/wasm',
};
const RUNTIME = 'ort-wasm-simd-threaded.wasm';
/** The hub redirects a download to one of its other hosts. */
const HUB_HOSTS = 'https://huggingface.co https://*.huggingface.co https://*.hf.co';

/** @param {string} name */
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

/**
 * The bundle is never written to disk: its Vorbis decoder holds `codec-parser`, which is under the LGPL.
 * @param {{ model?: string, endpoint?: string }} settings A model's path, to offer beside the starter, and a mirror of the hub.
 * @returns {Promise<Map<string, Uint8Array>>}
 */
export async function bundleSite({ model, endpoint }) {
  const { outputFiles } = await build({
    entryPoints: Object.entries(ENTRY_POINTS).map(([out, path]) => ({ out, in: beside(path) })),
    define: { SITE: JSON.stringify({ givenModel: model && basename(model), endpoint }) },
    bundle: true,
    splitting: true, // The MP3 and Ogg decoders then load only when a file needs them.
    format: 'esm',
    minify: true,
    outdir: 'page',
    write: false,
  });
  const copied = {
    'index.html': beside('index.html'),
    'starter.safetensors': new URL(import.meta.resolve('sonorant/starter.safetensors')),
    [RUNTIME]: new URL(import.meta.resolve(`onnxruntime-web/${RUNTIME}`)),
    ...(model && { 'given-model': model }),
  };
  return new Map([
    ...outputFiles.map(({ path, contents }) => [basename(path), contents]),
    ...Object.entries(copied).map(([name, path]) => [name, readFileSync(path)]),
  ]);
}

/**
 * Its policy has the browser keep the page and its workers from any host but the hub.
 * @param {Map<string, Uint8Array>} files
 * @param {{ endpoint?: string }} settings
 */
export function siteServer(files, { endpoint }) {
  const policy = [
    "default-src 'self'",
    "script-src 'self' 'wasm-unsafe-eval'",
    `connect-src 'self' ${HUB_HOSTS} ${endpoint ? new URL(endpoint).origin : ''}`,
    'img-src data:',
    'media-src blob:',
  ].join('; ');
  return createServer((request, response) => {
    const name = request.url.split('?')[0].slice(1) || 'index.html';
    response.writeHead(files.has(name) ? 200 : 404, {
      'Content-Type': TYPES[extname(name)] ?? 'application/octet-stream',
      'Content-Security-Policy': policy,
      'Cache-Control': 'no-cache',
    });
    response.end(files.get(name));
  });
}
