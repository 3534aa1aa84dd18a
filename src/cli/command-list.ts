import type { Command } from 'commander';

/** What each file in `commands/` exports. */
export interface CommandModule {
  define(command: Command): void;
}

/** Each command's summary, under its heading in `--help`. Command NAME lives in `commands/NAME.ts`. */
export const COMMAND_GROUPS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  'Speaker recognition:': {
    run: 'Train and evaluate a speaker recogniser, from recordings to a report.',
    enroll: 'Add, update or remove speakers.',
    verify: 'Decide whether a recording is of one enrolled speaker.',
    identify: 'Rank the enrolled speakers for a recording.',
    score: 'Score recordings against enrolled speakers.',
    eval: 'Compute error rates from any score file.',
  },
  'Models, step by step:': {
    train: 'Train one model.',
    stats: 'Compute Baum-Welch statistics under a background model.',
    embed: 'Compute a vector for each item.',
  },
  'Training data:': {
    features: 'Extract features into a store.',
    split: 'Divide a corpus into train, dev and test without leaks.',
    leaks: 'Find groups or audio that splits share.',
    batches: 'Write training batches as a WebDataset tar.',
    pairs: 'Sample pairs of words and align them by DTW.',
    abx: 'Measure how well features tell categories apart.',
  },
  'Files and machines:': {
    info: 'Describe audio, a corpus, a store, a model or this installation.',
    plot: 'Draw a spectrogram, matrix, alignment or DET curve.',
    manifest: 'Write any corpus as a CSV manifest or a Kaldi directory.',
    export: 'Write a store in another format.',
    import: 'Read another format into a store.',
    check: 'Verify the checksums of a store.',
    clean: 'Remove caches and checkpoints, and nothing else.',
    worker: 'Serve tasks from a queue until stopped.',
  },
};
