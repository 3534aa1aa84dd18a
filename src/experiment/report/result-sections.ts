// The parts of the report that show the scores and their errors.
import { counted, formatCount } from '../../core/text/text.js';
import { identificationOf } from '../../evaluation/rates/identification.js';
import { formatPercent } from '../../core/text/percent.js';
import type { ScoredTrials } from '../../evaluation/trials/trials.js';
import { plainViewNames, VIEWS_EXPLAINED } from '../../speakers/training/view-names.js';
import { drawConfusion } from './confusion.js';
import { markup, shorten, type Content } from '../../plots/markup.js';
import { bar, block, columns, figure, section, table } from './page.js';
import { drawDet } from '../../plots/plot-det.js';
import type { RunReport } from './run-report.js';
import { drawScoreHistogram, formatScore } from './score-histogram.js';
import { canMap, drawSpeakerMap } from './speaker-map.js';

const WORST_TRIALS = 8;

/** The two figures that papers give, each with a line on what it means. */
function costs({ evaluation: { dcf, cllr }, calibrated }: RunReport): Content {
  const entry = (name: string, cost: typeof cllr, meaning: string): Content =>
    markup`<div><dt><b>${name} ${cost.minimum.toFixed(3)}</b>${
      calibrated && ` (${cost.actual.toFixed(3)} with the scores as they are)`
    }</dt><dd>${meaning}</dd></div>`;
  return block(
    'For comparing with other systems',
    markup`<dl class="measures">${[
      entry(
        'Minimum DCF',
        dcf,
        `The cost of both errors at the best threshold, if ${formatPercent(dcf.targetPrior)} of attempts are by the true speaker. 0 is perfect, and 1 is no better than always giving one answer.`,
      ),
      entry(
        'Minimum Cllr',
        cllr,
        'The doubt that a score leaves about who spoke, in bits, once it is ideally calibrated. 0 is none, and 1 is a coin toss.',
      ),
    ]}</dl>`,
  );
}

function subsystemTable({ subsystems = [], evaluation }: RunReport): Content {
  if (subsystems.length < 2) return undefined;
  const systems = [...subsystems, { name: 'Fused', eer: evaluation.eer }];
  const worst = Math.max(...systems.map(({ eer }) => eer));
  const rows = systems.map(({ name, eer }) => [plainViewNames(name), bar(eer / worst), formatPercent(eer)]);
  return block(
    'Each system alone',
    table(['System', '', 'Equal error rate'], rows, 2),
    systems.some(({ name }, i) => name !== rows[i][0]) && markup`<p class="quiet">${VIEWS_EXPLAINED}</p>`,
  );
}

export function errorSection(report: RunReport): Content {
  const { evaluation, trials, calibrated, thresholdVaries } = report;
  const { atThreshold, eerThreshold, targetTrials, impostorTrials } = evaluation;
  const line = {
    threshold: atThreshold?.threshold ?? eerThreshold,
    thresholdName: atThreshold ? (thresholdVaries ? 'usual threshold' : 'threshold') : 'equal errors at',
    scoreName: calibrated ? 'Score (log-likelihood ratio)' : 'Score',
  };
  return section(
    'Errors',
    columns(
      figure('Scores', (size) => ({
        picture: drawScoreHistogram(trials, { ...line, size }),
        caption: `${counted(impostorTrials, 'impostor trial')} and ${counted(targetTrials, 'same-speaker trial')}. ${thresholdVaries ? 'Each has its own threshold, and the line is their median.' : 'Those right of the line are accepted.'}`,
      })),
      figure('Trade-off (DET curve)', (size) => ({
        picture: drawDet([evaluation], { width: size, height: size }),
        caption:
          'Each point is one threshold. Misses are true speakers turned away, and false accepts are impostors let in. The dot is the equal error rate, and lower left is better.',
      })),
    ),
    costs(report),
    subsystemTable(report),
  );
}

function confusionFigure({ trials, evaluation }: RunReport): Content {
  const identification = evaluation.identification && identificationOf(trials);
  if (!identification) return undefined;
  return figure('Who is taken for whom', (width) => {
    const { picture, speakers } = drawConfusion(trials.speakers, identification, width);
    const { length } = trials.speakers;
    const part = speakers < length ? ` Of ${formatCount(length)} speakers, the most confused are shown.` : '';
    const caption = `Each test recording goes to the speaker who scores highest. Blue is right and red is wrong.${part}`;
    return { picture, caption };
  });
}

function mapFigure({ map }: RunReport): Content {
  if (!canMap(map)) return undefined;
  return figure('Map', (width) => {
    const { picture, utterances, speakers } = drawSpeakerMap(map, width);
    const sample =
      utterances < map.speakers.length ? `, sampled from ${formatCount(map.speakers.length)}` : '';
    const caption = `${counted(utterances, 'recording')} of ${counted(speakers, 'speaker')}${sample}, placed by t-SNE. Close dots sound alike to the model; long distances mean nothing.`;
    return { picture, caption };
  });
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
