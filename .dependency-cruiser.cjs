const { readdirSync } = require('node:fs');

// Imports point down this table only: from a folder to those after it, and likewise between the subfolders of
// one. A folder's loose files may sit anywhere among its subfolders, since no cycle of files is allowed.
const LAYERS = {
  cli: { commands: ['speakers', 'recordings', 'models', 'data', 'files'], voices: [], flags: [] },
  server: ['routes'],
  node: ['checked', 'entries', 'gallery', 'queue', 'threads', 'files'],
  checked: [],
  entries: [],
  experiment: ['report'],
  speakers: [
    'workers',
    'training',
    'stores',
    'clustering',
    'diarisation',
    'batch',
    'recogniser',
    'live',
    'decisions',
    'gallery',
    'scoring',
    'encoders',
    'detectors',
  ],
  plots: [],
  evaluation: ['diarisation', 'abx', 'calibration', 'rates', 'trials'],
  data: ['loader', 'tts', 'pairs', 'tokens', 'splits', 'batches', 'steps', 'items', 'dataset'],
  extraction: ['vectors', 'features'],
  models: [
    'jfa',
    'ivector',
    'plda',
    'ppca',
    'backend',
    'factors',
    'statistics',
    'full-gmm',
    'gmm',
    'kmeans',
    'device',
  ],
  em: [],
  corpus: {
    join: [],
    audit: [],
    writers: ['kaldi'],
    cutting: [],
    transcripts: [],
    turns: [],
    alignments: [],
    folders: [],
    formats: [],
    listing: [],
    csv: [],
  },
  store: ['exchange', 'formats', 'cache', 'shards', 'records'],
  features: ['spectra', 'settings'],
  audio: {
    augment: [],
    synthesis: [],
    formats: ['ffmpeg', 'ogg', 'mp3', 'packets'],
    channels: [],
    filters: [],
  },
  numeric: ['onnx'],
  core: ['arguments', 'io', 'work', 'arrays', 'text'],
};

// Importing and exporting a store reads and writes manifests, so that folder sits above `corpus`.
const EXCHANGE = '^src/store/exchange/';

function orderRules(folder, layers) {
  const names = Array.isArray(layers) ? layers : Object.keys(layers);
  const unlisted = readdirSync(folder, { withFileTypes: true }).find(
    (entry) => entry.isDirectory() && !names.includes(entry.name),
  );
  if (unlisted) throw new Error(`Give ${folder}/${unlisted.name} its place in .dependency-cruiser.cjs.`);
  return names.flatMap((name, index) => {
    const upward = {
      name: `${folder}/${name} imports upward`,
      severity: 'error',
      from: { path: `^${folder}/${name}/`, pathNot: folder === 'src' ? EXCHANGE : '^$' },
      to: { path: `^${folder}/(${names.slice(0, index).join('|')})/` },
    };
    return [...(index > 0 ? [upward] : []), ...orderRules(`${folder}/${name}`, layers[name] ?? [])];
  });
}

module.exports = {
  forbidden: [
    ...orderRules('src', LAYERS),
    {
      name: 'src/store/exchange imports upward',
      severity: 'error',
      from: { path: EXCHANGE },
      to: { path: '^src/', pathNot: '^src/(corpus|store|features|audio|numeric|core)/' },
    },
    {
      name: 'src/corpus imports upward',
      severity: 'error',
      from: { path: '^src/corpus/' },
      to: { path: EXCHANGE },
    },
    {
      name: 'node-module-in-portable-code',
      severity: 'error',
      from: { path: '^src/', pathNot: '^src/(cli|server|node)/' },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'browser-entry-reaches-node',
      severity: 'error',
      from: { path: '^src/index\\.ts$' },
      to: { path: '^src/(cli|server|node)/', reachable: true },
    },
    { name: 'import-cycle', severity: 'error', from: { path: '^src/' }, to: { circular: true } },
  ],
  options: { doNotFollow: { path: 'node_modules' }, tsPreCompilationDeps: true },
};
