#!/usr/bin/env node
// Starts the command line from its bundle, which scripts/bundle.js makes of start.ts.
import module from 'node:module';

// Node 22.8 and later keep compiled code between starts. Threads find it by the variable.
const directory = (module as { enableCompileCache?(): { directory?: string } }).enableCompileCache?.()
  .directory;
if (directory) process.env.NODE_COMPILE_CACHE ??= directory;

// Otherwise CUDA may round the factors of a float32 product to 10 bits.
process.env.NVIDIA_TF32_OVERRIDE ??= '0';

// With no command, as for --help, the few modules that are needed load sooner than the bundle.
const hasCommand = /^\w/.test(process.argv[2] ?? '');
await import(new URL(hasCommand ? '../bundled/start.mjs' : 'start.js', import.meta.url).href);
