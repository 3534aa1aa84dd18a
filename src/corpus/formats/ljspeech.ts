import { hasAudioName } from '../../audio/extensions.js';
import { files } from '../../core/platform.js';
import { numberedLines, type TextSource } from '../../core/io/text-file.js';
import { isKnownColumn } from '../csv/column-names.js';
import { plainName } from '../csv/csv-reader.js';
import { badManifest, rowCollector, type Listing } from '../listing/listing.js';
import { stemOf } from '../listing/path-pattern.js';
import { withSlashes } from '../listing/settle-paths.js';

/** Whether a file starts `name|text`, with no header. */
export function isLjSpeech(source: TextSource): boolean {
  const [first] = numberedLines(source);
  if (!/^[^,;\t|"]+\|./.test(first?.text ?? '') || /^sep=/i.test(first.text)) return false;
  const known = first.text.split('|').map(plainName).map(isKnownColumn);
  return !known[0] && known.filter(Boolean).length < 2;
}

/** `id|text|normalised text`, with the audio in `wavs/`. Quotation marks are part of the text. */
export function listLjSpeech(source: TextSource): Listing {
  const collector = rowCollector(source.name, 'line');
  for (const { line, text } of numberedLines(source)) {
    const [name, raw, normalised, ...rest] = text.split('|').map((cell) => cell.trim());
    if (raw === undefined || rest.some(Boolean)) {
      throw badManifest(
        `${source.name}, line ${line}`,
        'The line is not id|text or id|text|normalised text.',
        'Correct it, or give the file a header.',
      );
    }
    const [id, path] = hasAudioName(name) ? [stemOf(withSlashes(name)), name] : [name, `wavs/${name}.wav`];
    const names = ['id', 'path', 'text', ...(normalised === undefined ? [] : ['raw_text'])];
    collector.add(line, names, [id, path, normalised || raw, raw]);
  }
  const folder = files().path.dirname(source.name);
  return {
    source: source.name,
    kind: 'ljspeech',
    ...collector.finish(),
    bases: [folder, files().path.join(folder, 'wavs')],
  };
}
