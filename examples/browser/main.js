// Enrols, verifies and identifies speakers. Every call of the recogniser is in this file.
import { enroll, identify, loadRecogniser, verify } from 'sonorant';
import { readFile, record } from './audio-input.js';
import { createSpectrogram } from './spectrogram.js';
import { byId, showModel, showNotes, showResult, showSpeakers } from './view.js';

const LONGEST_RECORDING_SECONDS = 60;
const DOUBTS = {
  'near-threshold': 'it is close, so try again',
  'too-little-speech': 'say a little more',
  'several-voices': 'the channels hold different voices',
  'no-basis': 'enrol a few more people, to compare with',
  'unsupported-rate': 'this model cannot be that strict',
};

const [enrolling, testing, modelling] = ['enroll', 'test', 'model'].map(byId);
const spectrogram = createSpectrogram(byId('spectrogram'));
const speakers = new Map();
let recogniser;
let recording; // An AbortController, while the microphone is open.
let lastTest;

function speakersChanged() {
  lastTest = undefined;
  showSpeakers([...speakers.values()], (name) => {
    speakers.delete(name);
    showNotes(enrolling, []);
    speakersChanged();
    enableSections();
  });
  showNotes(testing, []);
}

/** While one section is at work, the others wait. */
function enableSections(busy) {
  const ready = new Map([
    [enrolling, Boolean(recogniser)],
    [testing, speakers.size > 0],
    [modelling, true],
  ]);
  for (const [section, isReady] of ready) section.disabled = busy ? section !== busy : !isReady;
}

/** Runs a step, and shows its warnings or its failure in its section. */
async function attempt(section, step) {
  showNotes(section, []);
  enableSections(section);
  try {
    showNotes(section, (await step()) ?? []);
  } catch (error) {
    showNotes(section, [error.message], 'error');
  }
  enableSections();
}

function useModel(name, bytes) {
  recogniser = loadRecogniser(bytes);
  showModel(name, recogniser);
  const forgotten = speakers.size > 0;
  speakers.clear();
  speakersChanged();
  return forgotten ? ['Speakers belong to the model that enrolled them, so enrol them again.'] : [];
}

function addRecordings(recordings) {
  let name = byId('name').value.trim();
  for (let number = 1; !name; number++) if (!speakers.has(`Speaker ${number}`)) name = `Speaker ${number}`;
  const speaker = enroll(recogniser, speakers.get(name) ?? name, recordings, {
    others: [...speakers.values()],
  });
  speakers.set(name, speaker);
  speakersChanged();
  byId('name').value = '';
  return speaker.warnings;
}

function answer([audio]) {
  byId('result').replaceChildren();
  lastTest = audio;
  const claimed = byId('question').value;
  const options = { falseAcceptRate: Number(byId('strictness').value), others: [...speakers.values()] };
  const started = performance.now();
  let result;
  if (claimed) {
    const { accepted, score, ...rest } = verify(recogniser, speakers.get(claimed), audio, options);
    const headline = accepted ? `Yes, that is ${claimed}` : `No, that is not ${claimed}`;
    result = { ...rest, headline, matched: accepted, ranking: [{ speaker: claimed, score }] };
  } else {
    const { speaker, ...rest } = identify(recogniser, [...speakers.values()], audio, options);
    const headline = speaker === null ? 'Nobody who is enrolled' : `That is ${speaker}`;
    result = { ...rest, headline, matched: speaker !== null };
  }
  if (result.decision === 'unsure') result.headline = `Not sure: ${DOUBTS[result.reason]}`;
  showResult({ ...result, milliseconds: performance.now() - started });
  return result.warnings;
}

async function recordWith(button) {
  recording = new AbortController();
  button.ariaPressed = 'true';
  button.textContent = 'Stop';
  spectrogram.clear();
  let seconds = 0;
  try {
    return await record(recording.signal, (samples, sampleRate) => {
      spectrogram.push(samples, sampleRate);
      seconds += samples.length / sampleRate;
      byId('source').textContent = `Microphone, ${seconds.toFixed(1)} s`;
      if (seconds >= LONGEST_RECORDING_SECONDS) recording.abort();
    });
  } finally {
    recording = undefined;
    button.ariaPressed = 'false';
    button.textContent = 'Record';
  }
}

async function readFiles(files) {
  const recordings = await Promise.all(files.map((file) => readFile(file, recogniser.sampleRate)));
  spectrogram.show(recordings[0]);
  byId('source').textContent = recordings[0].name;
  return recordings;
}

function onFiles(section, use) {
  const input = section.querySelector('[type=file]');
  input.onchange = () => {
    const files = [...input.files];
    input.value = ''; // The same file may be chosen again.
    if (files.length > 0 && !recording) attempt(section, () => use(files));
  };
}

function takeAudio(section, use) {
  const button = section.querySelector('.record');
  button.onclick = () => {
    if (recording) recording.abort();
    else attempt(section, async () => use([await recordWith(button)]));
  };
  onFiles(section, async (files) => use(await readFiles(files)));
}

takeAudio(enrolling, addRecordings);
takeAudio(testing, answer);
byId('question').onchange = byId('strictness').onchange = () => {
  if (lastTest && !recording) attempt(testing, () => answer([lastTest]));
};
onFiles(modelling, async ([file]) => useModel(`${file.name}: `, await file.arrayBuffer()));
attempt(modelling, async () => useModel('', await (await fetch('model.safetensors')).arrayBuffer()));
