// Flags that train, stats and embed share.
import { Option } from 'commander';
import type { VectorTransform } from '../../models/backend/transform.js';
import { loadModel } from '../../models/model-file.js';
import { ppcaTransform, type Ppca } from '../../models/ppca/ppca.js';
import { realNumber } from './flags.js';

export function exactFlag(): Option {
  return new Option('--exact', "keep a large model's products in float64, at about half the speed");
}

export function pruneFlag(usual = 'only those lost in rounding'): Option {
  const description = `drop posteriors under this fraction of their frame's largest (default: ${usual})`;
  return new Option('--prune <fraction>', description).argParser(realNumber);
}

export function dtypeFlag(usual: 'float32' | 'float64'): Option {
  return new Option('--dtype <type>', 'how to store the values')
    .choices(['float32', 'float64'])
    .default(usual);
}

export function loadTransform(path: string | undefined): VectorTransform | undefined {
  if (path === undefined) return undefined;
  const model = loadModel<VectorTransform | Ppca>(path, 'transform', 'ppca');
  return model.kind === 'ppca' ? ppcaTransform(model) : model;
}
