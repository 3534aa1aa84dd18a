import { writeOutput } from '../core/io/write-file.js';
import { files } from '../core/platform.js';
import { encodeUtf8 } from '../core/text/text.js';
import { writeManifest } from '../corpus/writers/write-manifest.js';
import { writeScores } from '../evaluation/trials/write-scores.js';
import { createRecordOutput, MODEL_FORMAT, saveModel } from '../models/model-file.js';
import type { RunReport } from './report/run-report.js';
import { writeReport } from './report/write-report.js';
import type { Recogniser } from '../speakers/recogniser-model.js';
import type { Parts } from './hold-out.js';

/** Where a run's results are. */
export interface RunFiles {
  readonly model: string;
  readonly scores: string;
  readonly metrics: string;
  readonly report: string;
  /** Manifests of the three parts, where the run divided the corpus itself. */
  readonly split?: Readonly<Record<keyof Parts, string>>;
  /** Features and checkpoints. */
  readonly cache: string;
}

export function runFiles(out: string, withSplit: boolean): RunFiles {
  const inside = (...names: string[]): string => files().path.join(out, ...names);
  const split = {
    train: inside('split', 'train.csv'),
    enroll: inside('split', 'enroll.csv'),
    test: inside('split', 'test.csv'),
  };
  return {
    model: inside('model.safetensors'),
    scores: inside('scores.txt'),
    metrics: inside('metrics.json'),
    report: inside('report.html'),
    split: withSplit ? split : undefined,
    cache: inside('sonorant-cache'),
  };
}

/** Checks before the work starts that no output would overwrite a user's file. */
export function checkOutputs({ model, scores, metrics, report, split }: RunFiles): void {
  createRecordOutput(model, MODEL_FORMAT).abort();
  for (const path of [scores, metrics, report, ...Object.values(split ?? {})])
    files().createOutput(path).abort();
}

export function writeOutputs(
  paths: RunFiles,
  recogniser: Recogniser,
  metrics: object,
  report: RunReport,
  parts: Parts,
): void {
  saveModel(paths.model, recogniser);
  writeScores(paths.scores, report.trials);
  writeOutput(paths.metrics, [encodeUtf8(`${JSON.stringify(metrics, null, 2)}\n`)]);
  for (const [name, path] of Object.entries(paths.split ?? {}))
    writeManifest(path, parts[name as keyof Parts]);
  writeReport(paths.report, report);
}
