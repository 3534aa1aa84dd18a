import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { recordAt } from '../../src/core/text/table.js';
import { exportStore } from '../../src/store/exchange/export-store.js';
import { importStore } from '../../src/store/exchange/import-store.js';
import { writeStore } from '../../src/store/write-store.js';
import { describeWith, python, runPeer, shared } from '../support/needs.js';
import { expectClose, randomFrames } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';
import { contents, frames, smallStore } from './support.js';

const imported = async (path, options = {}) => (await importStore(path, scratchFolder(), options)).store;

function expectAlike(actual, expected, tolerance: number) {
  const [found, wanted] = [contents(actual), contents(expected)];
  expect(Object.keys(found)).toEqual(Object.keys(wanted));
  for (const id of Object.keys(wanted)) expectClose(found[id].data, wanted[id].data, tolerance);
}

// The Python block of docs/stores.md, which reads a store without Sonorant.
const documented = () => /```python[^\n]*\n([^]*?)```/.exec(readFileSync('docs/stores.md', 'utf8'))?.[1];

const PYTHON = `
import h5py, io, sys, os, tarfile, webdataset, numpy as np, safetensors.numpy, safetensors.torch, torch
os.chdir(sys.argv[1])
ids = ['empty', 'a', 'spk/b.1', 'é']
want = {id: (i + np.arange(3 * i, dtype='f4') / 4).reshape(i, 3) for i, id in enumerate(ids)}
samples = list(webdataset.WebDataset('ours.tar', shardshuffle=False).decode())
assert [s['json']['speaker'] for s in samples] == ['s0', 's1', 's0', 's1']
for got in [read_store(sys.argv[2]), np.load('ours.npz'), safetensors.numpy.load_file('ours.safetensors'), h5py.File('ours.h5'),
            {id: np.load(f'ours/{id}.npy') for id in ids}, {s['json']['id']: s['features.npy'] for s in samples}]:
    for id in ids:
        np.testing.assert_array_equal(got[id][:], want[id], strict=True)

np.savez('plain.npz', **want)
np.savez_compressed('small.npz', **{id: np.asfortranarray(x).astype('>f4') for id, x in want.items()})
safetensors.numpy.save_file(want, 'theirs.safetensors', {'by': 'python'})
safetensors.torch.save_file({id: torch.tensor(x).bfloat16() for id, x in want.items()}, 'brain.safetensors')
for name, dtype, options in [('plain', 'f4', {}), ('half', 'f2', {}), ('big', '>f4', {}), ('gzip', 'f4', dict(compression='gzip', shuffle=True)), ('lzf', 'f4', dict(compression='lzf'))]:
    with h5py.File(f'{name}.h5', 'w') as f:
        for id, x in want.items():
            f.create_dataset(id, data=x.astype(dtype), **(options if len(x) else {}))
with h5py.File('huge.h5', 'w') as f:
    f.create_dataset('a', (10**12, 80), 'f4', chunks=(10, 80))
with webdataset.TarWriter('theirs.tar') as tar:
    tar.write({'__key__': 'long/' * 40 + 'a', 'mel.npy': want['a'], 'cls': 3, 'txt': 'hi', 'json': {'n': 1}, 'pyd': [1]})
with tarfile.open('theirs.tar') as source, tarfile.open('gnu.tar', 'w', format=tarfile.GNU_FORMAT) as tar:
    for member in source: tar.addfile(member, source.extractfile(member))
np.savez('vectors.npz', x=want['é'], names=np.array(['p', 'qé', 'r']), objects=np.array([{}, {}, {}]))
with h5py.File('vectors.h5', 'w') as f:
    f['x'], f['names'] = want['é'], ['p', 'qé', 'r']
torch.save(want, 'pickle.pt')
`;

describeWith(['peers'], 'NumPy, h5py, safetensors and webdataset', () => {
  let folder: string;
  let store;
  beforeAll(async () => {
    [folder, store] = [scratchFolder(), await smallStore()];
    for (const extension of ['', '.npz', '.safetensors', '.h5', '.tar'])
      await exportStore(store, join(folder, `ours${extension}`));
    python(documented() + PYTHON, folder, store.path);
  }, 120_000);

  const theirs = [
    'plain.npz',
    'small.npz',
    'theirs.safetensors',
    'brain.safetensors',
    'plain.h5',
    'half.h5',
    'big.h5',
    'gzip.h5',
  ];
  test.each(theirs)('they read ours, and we read their %s', async (name) => {
    expect(contents(await imported(join(folder, name)))).toEqual(contents(store));
  });

  test.each(['theirs.tar', 'gnu.tar'])(
    '%s gives its arrays and columns, and leaves out pickles',
    async (name) => {
      const { store: read, skipped } = await importStore(join(folder, name), scratchFolder());
      expect(recordAt(read.table, 0)).toEqual({
        id: `${'long/'.repeat(40)}a`,
        label: '3',
        text: 'hi',
        n: '1',
      });
      expect([read.read(0, { array: 'mel' }), skipped]).toEqual([store.read(1), 1]);
    },
  );

  test.each(['vectors.npz', 'vectors.h5'])('%s holds a matrix and its ids', async (name) => {
    expect(contents(await imported(join(folder, name), { matrix: 'x', ids: 'names' }))['qé']).toEqual(
      frames(1, 3, 3.75),
    );
  });

  test('what cannot be read safely is refused by name', async () => {
    await expect(imported(join(folder, 'lzf.h5'))).rejects.toThrow('plug-in lzf');
    await expect(imported(join(folder, 'huge.h5'))).rejects.toThrow('far more data');
    await expect(imported(join(folder, 'pickle.pt'))).rejects.toThrow('never loaded');
    await expect(imported(join(folder, 'vectors.npz'), { matrix: 'objects' })).rejects.toThrow(
      'never loaded',
    );
  });
});

describeWith(['peers'], 'Kaldi', () => {
  test('copy-feats reads ours, and we read its text and every compression as it does', async () => {
    const cwd = scratchFolder();
    const items = [30, 0, 3].map((rows) => ({
      id: `u${rows}`,
      arrays: { features: randomFrames(rows, 5, rows) },
    }));
    const store = await writeStore(scratchFolder(), items);
    await exportStore(store, join(cwd, 'ours.ark'));
    runPeer('copy-feats', ['ark:ours.ark', 'ark,scp:copy.ark,copy.scp'], { cwd });
    const lengths = runPeer('feat-to-len', ['scp:ours.scp', 'ark,t:-'], { cwd });
    expect(lengths.trim().split(/\s+/).join(' ')).toBe('u0 0 u3 3 u30 30');
    expect(readFileSync(join(cwd, 'copy.ark'))).toEqual(readFileSync(join(cwd, 'ours.ark')));
    expectAlike(await imported(join(cwd, 'copy.scp')), store, 0);
    runPeer('copy-feats', ['ark:ours.ark', 'ark,t,scp:text.ark,text.scp'], { cwd });
    for (const name of ['text.ark', 'text.scp']) expectAlike(await imported(join(cwd, name)), store, 1e-6);
    for (const method of [1, 3, 5]) {
      runPeer(
        'copy-feats',
        ['--compress', `--compression-method=${method}`, 'ark:ours.ark', 'ark,scp:small.ark,small.scp'],
        { cwd },
      );
      runPeer('copy-feats', ['scp:small.scp', 'ark:back.ark'], { cwd });
      expectAlike(await imported(join(cwd, 'small.ark')), await imported(join(cwd, 'back.ark')), 1e-6);
    }
  });

  test.each([
    ['copy-vector', frames(1, 4)],
    ['copy-int-vector', { rows: 3, cols: 1, data: Int32Array.of(5, -1, 70000) }],
  ])('%s, both ways', async (program, features) => {
    const cwd = scratchFolder();
    const store = await writeStore(scratchFolder(), [{ id: 'a', arrays: { features } }]);
    await exportStore(store, join(cwd, 'ours.ark'), { vectors: true });
    for (const form of ['ark', 'ark,t']) {
      runPeer(program, ['scp:ours.scp', `${form}:theirs`], { cwd });
      expect((await imported(join(cwd, 'theirs'))).read(0)).toEqual(features);
    }
  });
});

describeWith(['shared', 'peers'], 'real archives', () => {
  const formats = (path: string) => shared('data/formats', path);
  test.each([
    'kaldi-ark/feats.ark',
    'kaldi-ark/feats_ascii.ark',
    'kaldi-ark/feats_compressed.ark',
    'lhotse/mini_librispeech2/data/raw_mfcc_mini_librispeech2.1.ark',
  ])('%s reads as in Kaldi', async (name) => {
    const plain = join(scratchFolder(), 'plain.ark');
    runPeer('copy-feats', [`ark:${formats(name)}`, `ark:${plain}`]);
    expectAlike(await imported(formats(name)), await imported(plain), 2e-5);
  });

  test('scripts with relative paths, and a folder of .npy files', async () => {
    const data = formats('lhotse/mini_librispeech2');
    const counts = readFileSync(join(data, 'utt2num_frames'), 'utf8').match(/\d+$/gm)?.map(Number);
    for (const path of [data, join(data, 'data/raw_mfcc_mini_librispeech2.1.scp')]) {
      expect([...(await imported(path, { manifest: join(data, 'utt2spk') })).rowCounts()]).toEqual(counts);
    }
    expect((await imported(formats('lhotse/ljspeech/feats'))).length).toBe(2);
  });
});
