// Kaldi reads only 16-bit WAV, and of that one channel, so a wav.scp that we write converts other files with one
// fixed command. Reading that command back gives the file and its channel again, and nothing has to run.

const QUOTE = "'\\''";
const PIPE = /^ffmpeg -nostdin -v error -i '(.*)' -vn (?:-af 'pan=mono\|c0[=<]([c\d+]{2,2000})' )?-c:a/s;

/** The command gives the mean of `channels`, or else all that the file has. A path of `-` is standard input. */
export function conversionPipe(path: string, channels: readonly number[] = []): string {
  // `<` scales the gains to sum to 1.
  const sum = (channels.length > 1 ? '<' : '=') + channels.map((channel) => `c${channel}`).join('+');
  const filter = channels.length > 0 ? `-af 'pan=mono|c0${sum}' ` : '';
  return `ffmpeg -nostdin -v error -i '${path.replaceAll("'", QUOTE)}' -vn ${filter}-c:a pcm_s16le -f wav - |`;
}

/** The file that `conversionPipe` converts, and the one channel that it picks. Any other entry comes back as it is. */
export function withoutConversion(entry: string): { path: string; channel?: number } {
  const [, quoted = '', sum] = PIPE.exec(entry) ?? [];
  const path = quoted.replaceAll(QUOTE, "'");
  const channels = sum?.split('+').map((name) => Number(name.slice(1))) ?? [];
  const isOurs =
    conversionPipe(path, channels) === entry && (channels.length === 1 || channels.every((c, i) => c === i));
  if (!isOurs) return { path: entry };
  return { path, channel: channels.length === 1 ? channels[0] : undefined };
}
