import { writeOutput } from '../../core/io/write-file.js';
import { encodeUtf8 } from '../../core/text/text.js';
import { markup } from '../../plots/markup.js';
import { page } from './page.js';
import {
  corpusSection,
  problemSection,
  settingsSection,
  timeSection,
  trainingSection,
} from './process-sections.js';
import { errorSection, speakerSection, worstTrialSection } from './result-sections.js';
import type { RunReport } from './run-report.js';
import { adviceSection, verdictSection } from './verdict-sections.js';

const SECTIONS = [
  verdictSection,
  errorSection,
  adviceSection,
  speakerSection,
  worstTrialSection,
  corpusSection,
  trainingSection,
  problemSection,
  timeSection,
  settingsSection,
];

/** One HTML page, with no script and no outside request. Its size does not grow with the number of trials. */
export function renderReport(report: RunReport): string {
  return page(`${report.title}: speaker recognition report`, [
    markup`<header><p><b>Speaker recognition on ${report.title}</b><br>${report.system}</p></header>`,
    SECTIONS.map((section) => section(report)),
  ]);
}

export function writeReport(path: string, report: RunReport): void {
  writeOutput(path, [encodeUtf8(renderReport(report))]);
}
