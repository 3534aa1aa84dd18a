// Kaldi reads only 16-bit WAV, so a wav.scp that we write converts other files with one fixed command.
// Reading that command back gives the file again, and nothing has to run.

const BEFORE = "ffmpeg -nostdin -v error -i '";
const AFTER = "' -vn -c:a pcm_s16le -f wav - |";
const QUOTE = "'\\''";

export function conversionPipe(path: string): string {
  return BEFORE + path.replaceAll("'", QUOTE) + AFTER;
}

/** The file that `conversionPipe` converts. Any other entry comes back as it is. */
export function withoutConversion(entry: string): string {
  if (!entry.startsWith(BEFORE)) return entry;
  const path = entry.slice(BEFORE.length, -AFTER.length).replaceAll(QUOTE, "'");
  return conversionPipe(path) === entry ? path : entry;
}
