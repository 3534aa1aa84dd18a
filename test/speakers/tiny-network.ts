import { PbfWriter } from 'pbf';

const message = (...fields: [number, string | number | Uint8Array][]) => {
  const writer = new PbfWriter();
  for (const [tag, value] of fields) {
    if (typeof value === 'string') writer.writeStringField(tag, value);
    else if (typeof value === 'number') writer.writeVarintField(tag, value);
    else writer.writeBytesField(tag, value);
  }
  return writer.finish();
};

function floatValue(name: string, shape: (string | number)[]) {
  const axes = message(...shape.map((size) => [1, message([typeof size === 'number' ? 1 : 2, size])]));
  return message([1, name], [2, message([1, message([1, 1], [2, axes])])]);
}

/** An ONNX encoder whose embedding is known: the mean over frames of each band's absolute value. */
export function tinyNetwork({
  input = 'feature',
  output = 'embedding',
  shape = ['batch', 'frames', 80],
  metadata = {},
} = {}) {
  const [INT, INTS] = [2, 7];
  const axes = message([1, 'axes'], [8, 1], [20, INTS]);
  const keep = message([1, 'keepdims'], [3, 0], [20, INT]);
  const graph = message(
    [1, message([1, input], [2, 'sizes'], [4, 'Abs'])],
    [1, message([1, 'sizes'], [2, output], [4, 'ReduceMean'], [5, axes], [5, keep])],
    [2, 'tiny'],
    [11, floatValue(input, shape)],
    [12, floatValue(output, [shape[0], shape[2]])],
  );
  const entries = Object.entries(metadata).map(([key, value]) => [14, message([1, key], [2, value])]);
  return message([1, 8], [7, graph], [8, message([1, ''], [2, 13])], ...entries);
}
