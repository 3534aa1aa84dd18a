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

/** Command NAME of group GROUP lives in `commands/GROUP/NAME.ts`. Each group has its commonest commands first. */
export const COMMAND_GROUPS: Readonly<Record<string, CommandGroup>> = {
  speakers: {
    heading: 'Recognise speakers:',
    commands: {
      enroll: 'Add, update, rename or remove speakers.',
      verify: 'Decide whether a recording is of one enrolled speaker.',
      identify: 'Rank the enrolled speakers for a recording.',
      compare: 'Decide whether two recordings are of one person.',
      serve: 'Enroll and recognise speakers over HTTP and WebSockets.',
      score: 'Score and decide recordings against enrolled speakers.',
      calibrate: "Fit a model's thresholds to your own labelled recordings.",
    },
  },
  recordings: {
    heading: 'Find who spoke when:',
    commands: {
      diarize: 'Find who spoke when in long recordings.',
      transcript: 'Put a speaker on each turn of a transcript.',
      segment: 'Cut long recordings into utterances by one speaker each.',
      cluster: 'Group unlabelled utterances by voice.',
    },
  },
  data: {
    heading: 'Prepare training data:',
    commands: {
      features: 'Extract features into a store.',
      split: 'Divide a corpus or store into train, dev and test.',
      batches: 'Write training batches as a WebDataset tar.',
      leaks: 'Find groups, audio or voices that splits share.',
      pairs: 'Sample pairs of words and align them by DTW.',
      abx: 'Measure how well features tell categories apart.',
      join: 'Concatenate corpora or stores, or mix them by weight.',
    },
  },
  models: {
    heading: 'Train and evaluate models:',
    commands: {
      run: 'Train and test a recogniser, from recordings to a report.',
      eval: 'Compute error rates from any score file, or from RTTM.',
      train: 'Train one model.',
      stats: 'Compute Baum-Welch statistics under a background model.',
      embed: 'Compute a vector for each item, or a unit for each frame.',
    },
  },
  files: {
    heading: 'Manage files and machines:',
    commands: {
      info: 'Describe audio, a corpus, a store, a model or the install.',
      plot: 'Draw a spectrogram, matrix, alignment, DET curve or turns.',
      manifest: 'Write any corpus as a CSV manifest or a Kaldi directory.',
      export: 'Write a store in another format.',
      import: 'Read another format into a store.',
      check: 'Verify the checksums of a store.',
      clean: 'Remove caches and checkpoints, and nothing else.',
      worker: 'Serve tasks from a queue until stopped.',
    },
  },
};
