// Draws the page's state. Names and messages only ever become text nodes.
export const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
const signed = (score) => `${score < 0 ? '−' : '+'}${Math.abs(score).toFixed(1)}`;

/** Warnings, or with `kind` 'error' a failure, at the foot of a section. */
export function showNotes(section, messages, kind = 'warning') {
  const notes = messages.map((message) => element('p', { className: kind }, message));
  section.querySelector('.notes').replaceChildren(...notes);
}

export function showModel(name, { description, sampleRate, training }) {
  const heard = `${counted(training.speakers, 'speaker')} at ${sampleRate / 1000} kHz`;
  byId('model-name').textContent = `${name}${description}, trained on ${heard}.`;
  byId('model-credit').textContent = training.credit ?? '';
}

export function showSpeakers(speakers, onRemove) {
  const items = speakers.map(({ name, speechSeconds, recordings }) =>
    element(
      'li',
      {},
      element('span', { className: 'initial', ariaHidden: 'true' }, [...name][0].toUpperCase()),
      element(
        'span',
        { className: 'who' },
        element('b', {}, name),
        element(
          'small',
          {},
          `${speechSeconds.toFixed(1)} s of speech, ${counted(recordings.length, 'recording')}`,
        ),
      ),
      element(
        'button',
        { className: 'plain', ariaLabel: `Remove ${name}`, onclick: () => onRemove(name) },
        'Remove',
      ),
    ),
  );
  byId('speakers').replaceChildren(...items);

  const question = byId('question');
  const asked = question.value;
  question.replaceChildren(
    new Option('Who is speaking?', ''),
    ...speakers.map(({ name }) => new Option(`Is it ${name}?`, name, false, name === asked)),
  );
  byId('result').replaceChildren();
}

/** A bar for each speaker, on one scale that holds every score and the threshold. */
function scoreBars(ranking, threshold) {
  const values = [threshold, ...ranking.map(({ score }) => score)];
  const [low, high] = [Math.min(...values) - 3, Math.max(...values) + 3];
  const place = (value) => `${(100 * (value - low)) / (high - low)}%`;
  return ranking.map(({ speaker, score }) => {
    const bar = element('span', { className: score >= threshold ? 'bar passed' : 'bar' });
    bar.style.setProperty('--score', place(score));
    bar.style.setProperty('--threshold', place(threshold));
    return element(
      'li',
      {},
      element('span', {}, speaker),
      bar,
      element('data', { value: score }, signed(score)),
    );
  });
}

export function showResult({ headline, matched, ranking, threshold, speechSeconds, milliseconds }) {
  byId('result').replaceChildren(
    element('h3', { className: matched ? 'matched' : 'unmatched' }, headline),
    element('ol', {}, ...scoreBars(ranking, threshold)),
    element(
      'small',
      {},
      `Scores are log-likelihood ratios, and the mark at ${signed(threshold)} is the threshold. `,
      `Judging ${speechSeconds.toFixed(1)} s of speech took ${Math.round(milliseconds)} ms.`,
    ),
  );
}
