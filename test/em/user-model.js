// A user's own model: a mixture of two unit Gaussians in the first dimension, with unknown means.
export const twoMeans = {
  module: import.meta.url,
  name: 'twoMeans',
  prepare: (model) => model,
  zeros: () => ({ counts: new Float64Array(2), sums: new Float64Array(2) }),
  accumulate({ means }, { rows, cols, data }, { counts, sums }) {
    let objective = 0;
    for (let t = 0; t < rows; t++) {
      const x = data[t * cols];
      const joint = means.map((mean) => Math.exp(-((x - mean) ** 2) / 2));
      objective += Math.log(joint[0] + joint[1]);
      for (const c of [0, 1]) {
        counts[c] += joint[c] / (joint[0] + joint[1]);
        sums[c] += (x * joint[c]) / (joint[0] + joint[1]);
      }
    }
    return { objective, count: rows };
  },
  update: (_, { counts, sums }) => ({ means: [sums[0] / counts[0], sums[1] / counts[1]] }),
};

// The same, with its statistics in the driver's memory.
export const twoMeansLarge = {
  ...twoMeans,
  name: 'twoMeansLarge',
  zeros: () => ({}),
  large: () => ({ counts: 2, sums: 2 }),
};

// Column sums by the two-phase route: blocks return their sums as posteriors, and each part adds one column.
export const wideSums = {
  module: import.meta.url,
  name: 'wideSums',
  prepare: (model) => model,
  zeros: () => ({}),
  accumulate(_, { rows, cols, data }) {
    const posteriors = new Float64Array(cols);
    data.forEach((value, at) => (posteriors[at % cols] += value));
    return { objective: 0, count: rows, posteriors: { rows: posteriors } };
  },
  large: ({ sums }) => ({ sums: sums.length }),
  wide: {
    parts: ({ sums }) =>
      Array.from(sums, (_, col) => ({ description: [col, sums.length], ranges: { sums: [col, col + 1] } })),
    accumulate([col, cols], { rows }, { sums }) {
      for (let at = col; at < rows.length; at += cols) sums[0] += rows[at];
    },
  },
  update: (_, { sums }) => ({ sums: sums.slice() }),
};
