import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { filled } from '../../src/numeric/onnx/constants.js';
import { readGraph, withGraph, withIntegers } from '../../src/numeric/onnx/graph.js';
import { openNetwork } from '../../src/numeric/onnx/network.js';
import { rewriteForCpu } from '../../src/numeric/onnx/rewrite.js';
import { openSession } from '../../src/numeric/onnx/runtime.js';
import { withSegmentContext } from '../../src/numeric/onnx/segment-context.js';
import { networkEncoder } from '../../src/speakers/encoders/network-encoder.js';
import { networkModelOf } from '../../src/speakers/encoders/network-model.js';
import { tinyNetwork } from '../speakers/tiny-network.js';
import { describeWith, python, shared } from '../support/needs.js';
import { largestDifference, randomFrames } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';

test('a network of another kind is left as it is', () => {
  const model = tinyNetwork();
  expect(rewriteForCpu(model)).toBe(model);
});

test('a damaged node gives an error that names the model', async () => {
  const model = Buffer.from(tinyNetwork());
  // The key of the operator's name, with a wire type that does not exist.
  model[model.indexOf('Abs') - 2] = 0x7f;
  await expect(openNetwork(model, 'x.onnx', {})).rejects.toThrow(/x\.onnx: ONNX Runtime could not load/);
});

// Two masked layers, as CAM++ has 52. Old exporters also pad by nothing before they pool.
const EXPORT = `
import sys, onnx, torch
from torch import nn
class Layer(nn.Module):
    def __init__(self, inputs):
        super().__init__()
        self.local = nn.Conv1d(inputs, 16, 3, padding=2, dilation=2)
        self.mask = nn.Sequential(nn.Conv1d(inputs, 8, 1), nn.ReLU(), nn.Conv1d(8, 16, 1), nn.Sigmoid())
    def forward(self, x):
        means = nn.functional.avg_pool1d(x, 10, 10, ceil_mode=True)
        shape = means.shape
        copies = means.unsqueeze(-1).expand(*shape, 10).reshape(*shape[:-1], -1)[..., : x.shape[-1]]
        return torch.cat([x, self.local(x) * self.mask(x.mean(-1, keepdim=True) + copies)], 1)
torch.manual_seed(0)
network, x = nn.Sequential(Layer(16), Layer(32)), torch.randn(2, 16, 37)
for opset in 11, 13, 18:
    path = f'{sys.argv[1]}/{opset}.onnx'
    torch.onnx.export(network, x[:1, :, :20], path, opset_version=opset, dynamo=False, input_names=['x'], dynamic_axes={'x': [0, 2]})
    if opset == 13:
        model = onnx.load(path)
        at, pool = next(pair for pair in enumerate(model.graph.node) if pair[1].op_type == 'AveragePool')
        model.graph.initializer.append(onnx.helper.make_tensor('none', 7, [6], [0] * 6))
        pad, pool.input[0] = onnx.helper.make_node('Pad', [pool.input[0], 'none'], ['padded']), 'padded'
        model.graph.node.insert(at, pad)
        onnx.save(model, path)
print([x.flatten().tolist(), network(x).flatten().tolist()])`;

describeWith(['peers'], 'masked layers from other exporters', () => {
  test('are recognised, and give what PyTorch does', async () => {
    const folder = scratchFolder();
    const [input, expected] = JSON.parse(python(EXPORT, folder));
    for (const opset of [11, 13, 18]) {
      const model = rewriteForCpu(readFileSync(join(folder, `${opset}.onnx`)));
      expect(readGraph(model).nodes.map(({ op }) => op)).not.toContain('AveragePool');
      const session = await openSession(model, `opset ${opset}`, {});
      const [{ data }] = await session.run([{ shape: [2, 16, 37], data: Float32Array.from(input) }]);
      expect(largestDifference(data, expected)).toBeLessThan(1e-5);
      await session.close();
    }
  });
});

describeWith(['shared'], 'CAM++, rewritten', () => {
  let model, graph;
  beforeAll(() => {
    model = readFileSync(shared('models', 'campplus.onnx'));
    graph = readGraph(model);
  });

  // The test against Python's runtime goes on to 60 s.
  test('gives what the file does, on each side of the end of a segment, and keeps its checksum', async () => {
    const held = networkModelOf(model, 'campplus.onnx');
    let loaded;
    const create = async (bytes) => ((loaded = bytes), { release() {} });
    await networkEncoder(held, { runtime: { InferenceSession: { create } } });
    expect(readGraph(loaded).nodes.filter(({ op }) => op === 'AveragePool')).toEqual([]);
    const file = readFileSync(shared('models', 'campplus.onnx'));
    expect(file.equals(held.bytes)).toBe(true);
    expect(held.sha256).toBe(createHash('sha256').update(file).digest('hex'));

    const [plain, rewritten] = [await openSession(file, 'plain', {}), await openSession(loaded, 'new', {})];
    // A segment is 200 frames.
    for (const [batch, frames] of [
      [1, 18],
      [2, 49],
      [1, 199],
      [1, 201],
      [1, 603],
    ]) {
      const input = [{ shape: [batch, frames, 80], data: randomFrames(batch * frames, 80).data }];
      const [[expected], [actual]] = [await plain.run(input), await rewritten.run(input)];
      expect(actual.shape).toEqual([batch, 192]);
      expect(largestDifference(actual.data, expected.data)).toBeLessThan(1e-4);
    }
    await Promise.all([plain.close(), rewritten.close()]);
  });

  const setInput = (at, value) => (one) =>
    at < one.inputs.length
      ? { ...one, inputs: one.inputs.with(at, filled(graph, 'int64', [1], value)) }
      : one;
  const setAttribute = (name, value) => (one) => withIntegers(one, name, [value]);

  test.each([
    ['segments overlap', 'AveragePool', setAttribute('strides', 50)],
    ['a short last segment is dropped', 'AveragePool', setAttribute('ceil_mode', 0)],
    ['the pool takes the largest', 'AveragePool', (one) => ({ ...one, op: 'MaxPool' })],
    ['segments are repeated further', 'Concat', setInput(3, 101)],
    ['the copies start later', 'Slice', setInput(1, 1)],
    ['the copies end sooner', 'Slice', setInput(2, 1)],
    ['the copies skip', 'Slice', setInput(4, 2)],
    ['the mean is over channels', 'ReduceMean', setAttribute('axes', 1)],
    ['the layers pad', 'Conv', setAttribute('pads', 1)],
  ])('is not recognised if %s', (_, op, change) => {
    const nodes = graph.nodes.map((one) => (one.op === op ? change(one) : one));
    expect(withSegmentContext({ ...graph, nodes }) === undefined).toBe(true);
  });

  test('is left as it is if it holds a branch, whose inputs are unlisted', () => {
    const nodes = graph.nodes.with(-1, { ...graph.nodes.at(-1), op: 'If' });
    const branching = withGraph(model, { ...graph, nodes });
    expect(rewriteForCpu(branching) === branching).toBe(true);
  });
});
