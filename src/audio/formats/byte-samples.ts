// Samples of one byte, as tables from the byte to its value.

// ITU-T G.711: a sign, a 3-bit segment and a 4-bit step.
function expandAlaw(byte: number): number {
  const code = byte ^ 0x55;
  const segment = (code >> 4) & 7;
  const step = ((code & 15) << 4) + 8;
  return (code & 128 ? 1 : -1) * (segment === 0 ? step : (step + 256) << (segment - 1));
}

function expandMulaw(byte: number): number {
  const code = ~byte;
  const biased = (((code & 15) << 3) + 132) << ((code >> 4) & 7);
  return code & 128 ? 132 - biased : biased - 132;
}

const tableOf = (expand: (byte: number) => number): Float32Array =>
  Float32Array.from({ length: 256 }, (_, byte) => expand(byte) / 32768);

export const BYTE_TABLES = {
  u8: tableOf((byte) => (byte - 128) * 256),
  i8: tableOf((byte) => (byte << 24) >> 16),
  alaw: tableOf(expandAlaw),
  mulaw: tableOf(expandMulaw),
};
