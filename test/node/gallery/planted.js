// Encoded recordings of made-up voices, as a network would give them.
import { keyedRandom } from '../../../dist/core/random.js';

const WIDTH = 32;

function normals(...keys) {
  const random = keyedRandom(0, ...keys);
  return Array.from({ length: WIDTH }, () => random.normal());
}

/** The recording's row, and then two warped copies. */
function rows(voice, take, band) {
  const [own, filter] = [normals('voice', voice), normals('band', band)];
  const data = [0, 1, 2].flatMap((copy) =>
    normals(band, voice, take, copy).map((noise, d) => own[d] + 0.3 * filter[d] + (copy ? 3 : 0.4) * noise),
  );
  return { rows: 3, cols: WIDTH, data: Float32Array.from(data) };
}

export const heard = (voice, take, isTelephone = false) => ({
  where: `take ${take}`,
  speechSeconds: 4,
  cautions: [],
  embeddings: {
    ...(!isTelephone && { full: rows(voice, take, 'full') }),
    narrow: rows(voice, take, 'narrow'),
  },
});
