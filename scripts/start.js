// `npm start`: `sonorant run`, with paths relative to where the user typed it.
process.chdir(process.env.INIT_CWD ?? process.cwd());
process.argv.splice(2, 0, 'run');
await import('../dist/cli/main.js');
