// The parts of the report that say what the results come to, and what to do next.
import { formatPercent } from '../../core/text/percent.js';
import { counted, formatCount } from '../../core/text/text.js';
import { markup, type Content } from '../../plots/markup.js';
import { adviceOf } from './advice.js';
import { linkTo, section } from './page.js';
import type { RunReport } from './run-report.js';
import { verdictOf } from './verdict.js';

const ADVICE = 'What would improve it';

function keyFigures({ evaluation }: RunReport): Content {
  const { atThreshold, targetTrials, impostorTrials, eer, eerInterval, identification } = evaluation;
  const tile = (name: string, rate: number, detail: string, kind = ''): Content =>
    markup`<div class="${kind}"><dt>${name}</dt><dd><b>${formatPercent(rate)}</b><small>${detail}</small></dd></div>`;
  const errors = (name: string, rate: number, trials: number, whose: string): Content =>
    tile(name, rate, `${formatCount(rate * trials)} of ${counted(trials, 'attempt')} by ${whose}`, 'decided');
  const range = eerInterval
    ? `likely ${formatPercent(eerInterval.low)} to ${formatPercent(eerInterval.high)}`
    : '';
  return markup`<dl class="figures">${[
    atThreshold && errors('Turned away', atThreshold.missRate, targetTrials, 'true speakers'),
    atThreshold && errors('Let in', atThreshold.falseAcceptRate, impostorTrials, 'impostors'),
    tile('Equal error rate', eer, range),
    identification &&
      tile(
        'Best match right',
        identification.accuracy,
        `of ${counted(identification.utterances, 'recording')}`,
      ),
  ]}</dl>`;
}

export function verdictSection(report: RunReport): Content {
  const { headline, findings, cautions } = verdictOf(report);
  const warnings = report.warnings?.length ?? 0;
  return markup`<section><h1>${headline}</h1>${keyFigures(report)}<p>${findings[0]}</p><p>${findings.slice(1).join(' ')}</p>
    ${cautions.map((text) => markup`<p class="caution">${text}</p>`)}
    <nav>${[ADVICE, 'Worst trials', 'Corpus and split'].map((heading) => linkTo(heading))}${
      warnings > 0 && markup`<a href="#warnings">${counted(warnings, 'warning')}</a>`
    }</nav></section>`;
}

export function adviceSection(report: RunReport): Content {
  const advice = adviceOf(report).map(({ action, reason }) => markup`<li><b>${action}</b> ${reason}</li>`);
  return section(ADVICE, markup`<ol>${advice}</ol>`);
}
