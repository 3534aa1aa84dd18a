// What `info` says about a model or a speakers file.
import type { Matrix } from '../core/arrays/matrix.js';
import { withFile } from '../core/platform.js';
import { isTypedArray } from '../core/arrays/tensor.js';
import { counted, formatDuration } from '../core/text/text.js';
import { loadModel, type AnyModel } from '../models/model-file.js';
import { galleryFile } from '../node/gallery/gallery-file.js';
import { listPeople } from '../node/gallery/people.js';
import { checkedRecogniser } from '../speakers/load-recogniser.js';
import { kilohertz } from '../speakers/recogniser/heard.js';
import type { Recogniser } from '../speakers/recogniser-model.js';
import { SPEAKERS_FORMAT } from '../speakers/gallery/log.js';
import { recordFormatOf } from '../store/records/record-file.js';
import type { Description } from './descriptions.js';

function describeSpeakers(path: string): Description {
  const file = galleryFile(path);
  const speakers = listPeople(file);
  const [recogniser] = file.read(({ roster }) => roster.recognisers.keys());
  return {
    result: { kind: 'speakers', recogniser, speakers },
    rows: [
      ['Enrolled', counted(speakers.length, 'speaker')],
      ...speakers.map(({ name, recordings, speechSeconds }) => [
        name,
        counted(recordings, 'recording'),
        `${formatDuration(speechSeconds)} of speech`,
      ]),
    ],
  };
}

function describeRecogniser({
  kind,
  id,
  description,
  sampleRate,
  bandwidth,
  training,
  streams,
}: Recogniser): Description {
  const systems = streams.flatMap((stream) => stream.systems.map(({ name }) => name));
  return {
    result: {
      kind,
      id,
      description,
      sampleRate,
      bandwidth,
      training,
      systems,
      features: streams.flatMap((branch) =>
        branch.encoder === 'supplied' ? [] : branch.encoder ? branch.network.features : branch.features,
      ),
    },
    rows: [
      ['Recogniser', description],
      ...(sampleRate > 0 ? [['Audio', `${sampleRate} Hz, reaching ${kilohertz(bandwidth)}`]] : []),
      ...(training.speakers > 0
        ? [
            [
              'Trained on',
              `${formatDuration(training.speechSeconds)} of speech by ${counted(training.speakers, 'speaker')}`,
            ],
          ]
        : []),
      ...(training.credit ? [['Credit', training.credit]] : []),
      ['Id', id],
    ],
  };
}

/** The shape of each array in a model, by its path. */
function shapesIn(value: unknown, path: string): [string, number[]][] {
  if (isTypedArray(value)) return [[path, [value.length]]];
  if (typeof value !== 'object' || value === null) return [];
  const { rows, cols, data } = value as Matrix;
  if (isTypedArray(data)) return [[path, [rows, cols]]];
  return Object.entries(value).flatMap(([key, part]) => shapesIn(part, path ? `${path}.${key}` : key));
}

export function describeRecord(path: string): Description {
  if (withFile(path, recordFormatOf) === SPEAKERS_FORMAT.name) return describeSpeakers(path);
  const model: AnyModel = loadModel(path);
  if (model.kind === 'recogniser') return describeRecogniser(checkedRecogniser(model as Recogniser, path));
  const shapes = shapesIn(model, '');
  return {
    result: { kind: model.kind, arrays: Object.fromEntries(shapes) },
    rows: [['Model', model.kind], ...shapes.map(([name, shape]) => [name, shape.join(' × ')])],
  };
}
