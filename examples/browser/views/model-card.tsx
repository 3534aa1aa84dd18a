import { cancelLoading, chooseModel, loading, model, ownModel, wanted } from '../state/model.js';
import type { ModelChoice } from '../state/storage.js';
import { counted } from '../wording.js';
import { Card, FileButton, JobStatus } from './parts.js';

const onFiles = ([file]: File[]): void => chooseModel('own', file);

function Choice({ choice, name, detail }: { choice: ModelChoice; name: string; detail: string }) {
  return (
    <label class="choice">
      <input
        type="radio"
        name="model"
        value={choice}
        checked={choice === (wanted.value ?? model.value?.choice)}
        onChange={() => chooseModel(choice)}
      />
      <span>
        <b>{name}</b> <small>{detail}</small>
      </span>
    </label>
  );
}

export function ModelCard() {
  const { description, training } = model.value?.recogniser.model ?? {};
  return (
    <Card id="model" title="Model" lead="Change it at any time. Everyone is kept." onFiles={onFiles}>
      <div class="choices" role="radiogroup" aria-labelledby="model-title">
        <Choice
          choice="starter"
          name="Starter"
          detail="Small and quick. Best with the same microphone and room."
        />
        <Choice
          choice="neural"
          name="Neural"
          detail="Far fewer mistakes. Downloads 28 MB once, from huggingface.co."
        />
        {ownModel.value && <Choice choice="own" name="Your own" detail={ownModel.value.name} />}
      </div>
      <JobStatus job={loading} onCancel={cancelLoading} />
      <FileButton accept=".safetensors,.onnx" onFiles={onFiles}>
        Load your own model
      </FileButton>
      {training && (
        <details>
          <summary>About this model</summary>
          <p id="model-name">
            {description}
            {training.speakers > 0 && `, trained on ${counted(training.speakers, 'speaker')}`}.{' '}
            {training.credit}
          </p>
        </details>
      )}
    </Card>
  );
}
