// Matrix products at the shapes that the models use, against OpenBLAS.
import { compare, onEachVariant, type BenchCase } from '../harness.js';

/** rows × depth by depth × cols. `transposed` names the operand that is stored the other way round. */
const SHAPES = [
  { use: 'posterior precisions', rows: 256, depth: 512, cols: 20_100, transposed: 'none' },
  { use: 'projected statistics', rows: 256, depth: 30_720, cols: 200, transposed: 'none' },
  { use: 'accumulated moments', rows: 512, depth: 256, cols: 20_100, transposed: 'a' },
  { use: 'score matrix', rows: 1000, depth: 200, cols: 1000, transposed: 'b' },
];
const FLOPS_A_RUN = 5e9;

const product: BenchCase = async () => {
  for (const dtype of ['float32', 'float64']) {
    for (const { use, rows, depth, cols, transposed } of SHAPES) {
      const flops = 2 * rows * depth * cols;
      const repeats = Math.ceil(FLOPS_A_RUN / flops);
      const args = [dtype, rows, depth, cols, transposed, repeats];
      await compare({
        title: `Matrix product, ${dtype}, ${rows} × ${depth} × ${cols} (${use})`,
        amount: (repeats * flops) / 1e9,
        unit: 'GFLOP',
        tolerance: dtype === 'float32' ? 1e-4 : 1e-12,
        contenders: [
          ...onEachVariant({ script: 'ours/product.ts', args }),
          { name: 'OpenBLAS', script: 'peers/product.py', args, required: 0.8 },
        ],
      });
    }
  }
};

export default product;
