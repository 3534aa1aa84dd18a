// What tasks count while they extract, and what the user is told of it.
import { AUDIO_WARNING_KINDS, describeWarningCount } from '../../audio/warnings.js';
import { counted, formatCount } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { planFeatures } from '../../features/plan.js';
import type { FeatureSettings } from '../../features/settings/settings.js';
import type { ItemWriter } from '../../store/shards/shard-writer.js';

const RATE_TALLY = 'items at ';

export function tallyRate(writer: ItemWriter, sampleRate: number): void {
  writer.tally(RATE_TALLY + sampleRate, 1);
}

export function audioWarningsOf(tallies: Readonly<Record<string, number>>): string[] {
  return AUDIO_WARNING_KINDS.filter((kind) => tallies[kind]).map(
    (kind) => `${describeWarningCount(kind, tallies[kind])} \`auditCorpus\` lists them.`,
  );
}

export function warnOfTallies(
  tallies: Readonly<Record<string, number>>,
  settings: FeatureSettings,
  work: WorkOptions,
): void {
  const rates = Object.keys(tallies)
    .filter((name) => name.startsWith(RATE_TALLY))
    .map((name) => Number(name.slice(RATE_TALLY.length)))
    .sort((a, b) => a - b);
  if (rates.length > 1) {
    const counts = rates.map(
      (rate) => `${formatCount(tallies[RATE_TALLY + rate])} at ${formatCount(rate)} Hz`,
    );
    warn(
      work,
      `The sample rates differ (${counts.join('; ')}), so the features are not comparable. Pass \`sampleRate\`.`,
    );
  }
  for (const rate of rates) {
    const { emptyBands } = planFeatures(settings, rate);
    if (emptyBands === 0) continue;
    const bands = `${emptyBands} of ${counted(settings.bands, 'mel band')}`;
    warn(
      work,
      `At ${formatCount(rate)} Hz, no Fourier bin falls in ${bands}. Lower \`bands\` or raise \`fftSize\`.`,
    );
  }
  for (const message of audioWarningsOf(tallies)) warn(work, message);
  if (tallies.cut)
    warn(
      work,
      `Cut ${counted(tallies.cut, 'segment')} at the end of the recording. \`sonorant info\` lists them.`,
    );
  if (tallies.withoutSpeech)
    warn(work, `The speech mask is empty in ${counted(tallies.withoutSpeech, 'item')}.`);
}
