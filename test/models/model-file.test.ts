import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { loadModel, MODEL_FORMAT, saveModel } from '../../src/models/model-file.js';
import { describeWith, python } from '../support/needs.js';
import { randomFrames, randomMatrix } from '../support/numbers.js';
import { encodeRecord } from '../../src/store/records/record-file.js';
import { scratchFolder } from '../support/scratch.js';

const model = {
  kind: 'example',
  ubm: { means: randomMatrix(2, 3), weights: Float64Array.of(0.25, 0.75) },
  parts: [{ frames: randomFrames(0, 4), limit: -Infinity }, 'text', null],
};

function saved() {
  const path = join(scratchFolder(), 'model.safetensors');
  saveModel(path, model);
  return path;
}

describe('model files', () => {
  it('give back the model, from a path or bytes, and save again to the same bytes', () => {
    const path = saved();
    const bytes = readFileSync(path);
    expect(loadModel(bytes, 'example')).toEqual(model);
    saveModel(path, loadModel(path));
    expect(readFileSync(path)).toEqual(bytes);
  });

  it('refuse another kind, a later version, damage and foreign files', () => {
    const path = saved();
    const bytes = readFileSync(path);
    expect(() => loadModel(path, 'gmm')).toThrow(/kind is example, where gmm is needed/);
    expect(() => loadModel(bytes.subarray(0, -1))).toThrow(/cut short/);
    bytes[bytes.length - 1] ^= 1;
    expect(() => loadModel(bytes)).toThrow(/checksum/);
    expect(() => loadModel(new Uint8Array(0))).toThrow(/not a model/);
    const later = Buffer.concat(encodeRecord({ ...MODEL_FORMAT, version: 3 }, model));
    expect(() => loadModel(later)).toThrow(/version 3.*Upgrade/);
  });

  it("never replace a user's file", () => {
    const path = join(scratchFolder(), 'notes.safetensors');
    writeFileSync(path, 'mine');
    expect(() => saveModel(path, model)).toThrow(/will not be replaced/);
    expect(readFileSync(path, 'utf8')).toBe('mine');
  });
});

describeWith(['peers'], "Python's safetensors", () => {
  it('reads a model by the paths of its arrays', () => {
    const source = `import sys, safetensors.numpy as s; m = s.load_file(sys.argv[1])['ubm.means']; print(m.shape, repr(float(m[1, 2])))`;
    expect(python(source, saved()).trim()).toBe(`(2, 3) ${model.ubm.means.data[5]}`);
  });
});
