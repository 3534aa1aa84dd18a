import type { Command } from 'commander';

/** What each file in `commands/` exports. */
export interface CommandModule {
  define(command: Command): void;
}

interface CommandGroup {
  /** In `--help`. */
  readonly heading: string;
  /** Each command's summary. */
  readonly commands: Readonly<Record<string, string>>;
}

/** Command NAME of group GROUP lives in `commands/GROUP/NAME.ts`. */
export const COMMAND_GROUPS: Readonly<Record<string, CommandGroup>> = {
  speakers: {
    heading: 'Speaker recognition:',
    commands: {
      run: 'Train and evaluate a speaker recogniser, from recordings to a report.',
      enroll: 'Add, update, rename or remove speakers.',
      verify: 'Decide whether a recording is of one enrolled speaker.',
      identify: 'Rank the enrolled speakers for a recording.',
      compare: 'Decide whether two recordings are of one person.',
      serve: 'Enroll and recognise speakers over HTTP and WebSockets.',
      diarize: 'Find who spoke when in long recordings.',
      score: 'Score and decide recordings against enrolled speakers.',
      calibrate: "Fit a model's thresholds to your own labelled recordings.",
      eval: 'Compute error rates from any score file, or from RTTM.',
      transcript: 'Put a speaker on each turn of a transcript.',
      segment: 'Cut long recordings into utterances by one speaker each.',
      cluster: 'Group unlabelled utterances by voice.',
    },
  },
  models: {
    heading: 'Models, step by step:',
    commands: {
      train: 'Train one model.',
      stats: 'Compute Baum-Welch statistics under a background model.',
      embed: 'Compute a vector for each item, or a k-means unit for each frame.',
    },
  },
  data: {
    heading: 'Training data:',
    commands: {
      features: 'Extract features into a store.',
      join: 'Concatenate corpora or stores, or interleave them by weight.',
      split: 'Divide a corpus or store into train, dev and test without leaks.',
      leaks: 'Find groups or audio that splits share.',
      batches: 'Write training batches as a WebDataset tar.',
      pairs: 'Sample pairs of words and align them by DTW.',
      abx: 'Measure how well features tell categories apart.',
    },
  },
  files: {
    heading: 'Files and machines:',
    commands: {
      info: 'Describe audio, a corpus, a store, a model or this installation.',
      plot: 'Draw a spectrogram, matrix, alignment, DET curve or timeline of speakers.',
      manifest: 'Write any corpus as a CSV manifest or a Kaldi directory.',
      export: 'Write a store in another format.',
      import: 'Read another format into a store.',
      check: 'Verify the checksums of a store.',
      clean: 'Remove caches and checkpoints, and nothing else.',
      worker: 'Serve tasks from a queue until stopped.',
    },
  },
};
