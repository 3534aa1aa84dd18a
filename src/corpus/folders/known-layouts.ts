// Public corpora as they are distributed. Each is told by the end of a recording's absolute path, so it makes
// no difference which of its folders is named.
import type { SideFiles } from './side-files.js';

export type Cells = Readonly<Record<string, string | undefined>>;

export interface KnownLayout {
  readonly name: string;
  /** Matches the end of a path. Each named group is a column. */
  readonly shape: RegExp;
  /** Further cells of one recording. `stem` is its file's name without the extension. */
  cellsOf?(recording: { stem: string; groups: Cells; beside: SideFiles }): Cells;
  /** Whether an audio file that comes with the corpus is none of its utterances. */
  readonly isExtra?: (path: string, has: (path: string) => boolean) => boolean;
}

const shapeOf = (source: string): RegExp => new RegExp(String.raw`/${source}\.\w+$`, 'i');

const LIBRI_FOLDERS = String.raw`(?:(?<split>(?:train|dev|test)(?:-(?:clean|other)(?:-\d+)?)?)/)?(?<speaker>\d+)/(?<chapter>\d+)/`;

export const KNOWN_LAYOUTS: readonly KnownLayout[] = [
  {
    name: 'LibriSpeech',
    shape: shapeOf(String.raw`${LIBRI_FOLDERS}\k<speaker>-\k<chapter>-\d+`),
    cellsOf: ({ stem, groups: { speaker, chapter }, beside }) => ({
      text: beside.entry([`${speaker}-${chapter}.trans.txt`], stem),
    }),
  },
  {
    name: 'LibriTTS',
    shape: shapeOf(String.raw`${LIBRI_FOLDERS}\k<speaker>_\k<chapter>_\d+_\d+`),
    cellsOf({ stem, groups: { speaker, chapter }, beside }) {
      const [original, normalised] =
        beside.entry([`${speaker}_${chapter}.trans.tsv`], stem)?.split('\t') ?? [];
      return {
        text: normalised ?? beside.text([`${stem}.normalized.txt`]),
        raw_text: original ?? beside.text([`${stem}.original.txt`]),
      };
    },
  },
  {
    name: 'TIMIT',
    shape: shapeOf(
      String.raw`(?:(?<split>train|test)/)?(?<dialect>dr\d)/(?<speaker>[^/]+)/s[aix]\d+(?:\.wav)?`,
    ),
    // A transcript starts with its first and last sample.
    cellsOf: ({ stem, beside }) => ({
      text: beside.text([`${stem}.TXT`, `${stem}.txt`])?.replace(/^\d+\s+\d+\s*/, ''),
    }),
    // Some copies have each SPHERE file again as RIFF: SA1.WAV.wav beside SA1.WAV.
    isExtra: (path, has) => /\.wav\.wav$/i.test(path) && has(path.slice(0, -4)),
  },
  {
    name: 'VCTK',
    shape: shapeOf(String.raw`(?<speaker>[ps]\d+)/(?<recording>\k<speaker>_\d+)(?:_(?<microphone>mic\d))?`),
    cellsOf: ({ groups: { speaker, recording }, beside }) => ({
      text: beside.text([`../../txt/${speaker}/${recording}.txt`]),
    }),
  },
  {
    name: 'VoxCeleb',
    shape: shapeOf(
      String.raw`(?:(?:vox[^/]*_)?(?<split>dev|test)(?:_(?:wav|aac|mp4))?/)?(?:(?:wav|aac|mp4)/)?(?<speaker>id\d+)/(?<video>[^/]+)/\d+`,
    ),
    // VoxCeleb1's splits unpack into one folder. A speaker's line in the metadata ends with its split.
    cellsOf: ({ groups: { speaker = '', split }, beside }) => ({
      split:
        split ??
        /\b(dev|test)$/.exec(
          beside.entry(['../../../vox1_meta.csv', '../../../vox2_meta.csv'], speaker) ?? '',
        )?.[1],
    }),
  },
  {
    name: 'Speech Commands',
    shape: shapeOf(String.raw`(?<label>[^/]+)/(?<speaker>[\da-z]+)_nohash_\d+`),
    cellsOf({ stem, groups: { label }, beside }) {
      const lists = { validation: '../validation_list.txt', test: '../testing_list.txt' };
      const listed = Object.entries(lists).find(
        ([, list]) => beside.entry([list], `${label}/${stem}.wav`) !== undefined,
      );
      return { split: listed?.[0] ?? (beside.has(lists.test) ? 'train' : undefined) };
    },
    isExtra: (path) => /(^|\/)_background_noise_\//.test(path),
  },
];
