// What the synthetic voices say on the page.
import type { Script, Voice } from './sample-voices.js';

// Chosen to differ plainly, to the ear and to both models. They show how the page works, not how well.
const LOW = { speaker: 20, speed: 1 };
const MIDDLE = { speaker: 22, speed: 1.08 };
const HIGH = { speaker: 18, speed: 1.3 };
const STRANGER = { speaker: 8, speed: 1 };

const script = (name: string, voices: readonly Voice[], take: number, words: number): Script => ({
  name,
  lines: voices.map((voice, i) => ({ voice, take: take + i, words })),
});

export const SAMPLE_PEOPLE = Object.entries({
  'Low robot': LOW,
  'Middle robot': MIDDLE,
  'High robot': HIGH,
}).map(([name, voice]) => ({
  name,
  sources: [1, 2].map((take) => script(`Sample ${take}`, [voice], take, 12)),
}));

export const SAMPLE_CHECKS = [
  script('Sample: the low robot, saying other words', [LOW], 3, 10),
  script('Sample: a robot that was never added', [STRANGER], 4, 10),
  script('Sample: the high robot, saying other words', [HIGH], 5, 10),
];

export const SAMPLE_CONVERSATION = script(
  'Sample: three robots taking turns',
  [LOW, HIGH, MIDDLE, LOW, MIDDLE, HIGH],
  6,
  10,
);
