// The parts of the report that come from the scores.
import { counted, formatCount } from '../../core/text/text.js';
import { identificationOf } from '../../evaluation/rates/identification.js';
import { formatPercent } from '../../core/text/percent.js';
import type { ScoredTrials } from '../../evaluation/trials/trials.js';
import { adviceOf } from './advice.js';
import { drawConfusion, MOST_CONFUSED_SPEAKERS } from './confusion.js';
import { markup, shorten, type Content } from '../../plots/markup.js';
import { bar, block, columns, figure, section, table } from './page.js';
import { drawDet } from '../../plots/plot-det.js';
import type { RunReport } from './run-report.js';
import { drawScoreHistogram, formatScore } from './score-histogram.js';
import { drawSpeakerMap } from './speaker-map.js';
import { verdictOf } from './verdict.js';

const CHART_SIZE = 440;
const WORST_TRIALS = 8;

function keyFigures({ evaluation, calibrated }: RunReport): Content {
  const { eer, eerInterval, identification, dcf, cllr } = evaluation;
  const tile = (name: string, value: string, detail: string): Content =>
    markup`<div><dt>${name}</dt><dd><b>${value}</b><small>${detail}</small></dd></div>`;
  const range = eerInterval ? `${formatPercent(eerInterval.low)} to ${formatPercent(eerInterval.high)}` : '';
  const actual = (cost: number): string => (calibrated ? `${cost.toFixed(3)} actual` : 'not calibrated');
  return markup`<dl class="figures">${[
    tile('Equal error rate', formatPercent(eer), range),
    identification &&
      tile(
        'Identified',
        formatPercent(identification.accuracy),
        `of ${counted(identification.utterances, 'recording')}`,
      ),
    tile(`Min. DCF (${dcf.targetPrior})`, dcf.minimum.toFixed(3), actual(dcf.actual)),
    tile('Min. Cllr, bits', cllr.minimum.toFixed(3), actual(cllr.actual)),
  ]}</dl>`;
}

export function verdictSection(report: RunReport): Content {
  const { headline, findings, cautions } = verdictOf(report);
  const advice = adviceOf(report).map(({ action, reason }) => markup`<li><b>${action}</b> ${reason}</li>`);
  const warnings = report.warnings?.length ?? 0;
  return markup`<section><h1>${headline}</h1><p>${findings.join(' ')}</p>
    ${cautions.map((text) => markup`<p class="caution">${text}</p>`)}${keyFigures(report)}
    <h3>What would improve it</h3><ol>${advice}</ol>
    ${warnings > 0 && markup`<p class="quiet">The run gave <a href="#warnings">${counted(warnings, 'warning')}</a>.</p>`}</section>`;
}

function subsystemTable({ subsystems = [], evaluation }: RunReport): Content {
  if (subsystems.length < 2) return undefined;
  const systems = [...subsystems, { name: 'Fused', eer: evaluation.eer }];
  const worst = Math.max(...systems.map(({ eer }) => eer));
  const rows = systems.map(({ name, eer }) => [name, bar(eer / worst), formatPercent(eer)]);
  return block('Each system alone', table(['System', '', 'Equal error rate'], rows, 2));
}

export function errorSection(report: RunReport): Content {
  const { evaluation, trials, calibrated } = report;
  const { atThreshold, eerThreshold, targetTrials, impostorTrials } = evaluation;
  const histogram = drawScoreHistogram(trials, {
    threshold: atThreshold?.threshold ?? eerThreshold,
    thresholdName: atThreshold
      ? report.thresholdVaries
        ? 'usual threshold'
        : 'threshold'
      : 'equal errors at',
    scoreName: calibrated ? 'Log-likelihood ratio' : 'Score',
    size: CHART_SIZE,
  });
  return section(
    'Errors',
    columns(
      figure(
        'Trade-off (DET curve)',
        drawDet([evaluation], { width: CHART_SIZE, height: CHART_SIZE }),
        'Each point is one threshold, and the dot is the equal error rate. Lower left is better.',
      ),
      figure(
        'Scores',
        histogram,
        `${counted(impostorTrials, 'impostor trial')} and ${counted(targetTrials, 'same-speaker trial')}. ${report.thresholdVaries ? 'Each has its own threshold, and the line is their median.' : 'Those right of the line are accepted.'}`,
      ),
    ),
    subsystemTable(report),
  );
}

function confusionFigure({ trials, evaluation }: RunReport): Content {
  const identification = evaluation.identification && identificationOf(trials);
  if (!identification) return undefined;
  const { length } = trials.speakers;
  const part =
    length > MOST_CONFUSED_SPEAKERS
      ? ` Of ${formatCount(length)} speakers, the most confused are shown.`
      : '';
  const caption = `Each test recording goes to the speaker who scores highest. Blue is right and red is wrong.${part}`;
  return figure('Who is taken for whom', drawConfusion(trials.speakers, identification), caption);
}

function mapFigure({ map }: RunReport): Content {
  const drawn = map && drawSpeakerMap(map);
  if (!drawn) return undefined;
  const sample =
    drawn.utterances < map.speakers.length ? `, sampled from ${formatCount(map.speakers.length)}` : '';
  const caption = `${counted(drawn.utterances, 'recording')} of ${counted(drawn.speakers, 'speaker')}${sample}, placed by t-SNE. Close dots sound alike to the model; long distances mean nothing.`;
  return figure('Map', drawn.picture, caption);
}

export function speakerSection(report: RunReport): Content {
  const figures = [confusionFigure(report), mapFigure(report)];
  return figures.some(Boolean) && section('Speakers', columns(figures));
}

/** The lowest-scored target trials, or the highest-scored impostor trials, worst first. */
function worstTrials({ scores, isTarget }: ScoredTrials, targets: boolean): number[] {
  const sign = targets ? -1 : 1;
  const worst: number[] = [];
  let toBeat = -Infinity;
  for (let i = 0; i < scores.length; i++) {
    if ((isTarget[i] !== 0) !== targets || sign * scores[i] <= toBeat) continue;
    worst.splice(worst.findLastIndex((other) => sign * scores[other] >= sign * scores[i]) + 1, 0, i);
    if (worst.length > WORST_TRIALS) worst.pop();
    if (worst.length === WORST_TRIALS) toBeat = sign * scores[worst[WORST_TRIALS - 1]];
  }
  return worst;
}

export function worstTrialSection({ trials }: RunReport): Content {
  const { speakers, utterances, utteranceSpeakers, speakerIndex, utteranceIndex, scores } = trials;
  const list = (targets: boolean): Content => {
    const truth = targets ? undefined : utteranceSpeakers;
    const header = ['Recording', ...(truth ? ['Spoken by'] : []), targets ? 'Speaker' : 'Tried as', 'Score'];
    const rows = worstTrials(trials, targets).map((trial) => {
      const utterance = utteranceIndex[trial];
      const names = [
        utterances[utterance],
        ...(truth ? [truth[utterance]] : []),
        speakers[speakerIndex[trial]],
      ];
      return [...names.map((name) => shorten(name, 80)), formatScore(scores[trial])];
    });
    return table(header, rows, header.length - 1);
  };
  return section(
    'Worst trials',
    columns(
      block('True speakers who scored lowest', list(true)),
      block('Impostors who scored highest', list(false)),
    ),
  );
}
