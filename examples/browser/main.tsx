// The example page. state/ has every call of the recogniser, audio/ gets and cuts audio, and views/ draws.
import { render } from 'preact';
import { restoreModel } from './state/model.js';
import { restorePeople } from './state/people.js';
import { CheckCard } from './views/check-card.js';
import { ConfirmDialog } from './views/confirm.js';
import { LiveCard } from './views/live-card.js';
import { ModelCard } from './views/model-card.js';
import { PeopleCard } from './views/people-card.js';
import { TimelineCard } from './views/timeline-card.js';

function Page() {
  return (
    <>
      <header>
        <p class="brand">Sonorant</p>
        <h1>Who is speaking?</h1>
        <p>
          Teach this page a few voices, and it tells them apart. It all happens in your browser: no audio
          leaves this device.
        </p>
      </header>
      <main>
        <PeopleCard />
        <ModelCard />
        <CheckCard />
        <LiveCard />
        <TimelineCard />
      </main>
      <footer>
        A replayed or cloned voice can pass, so do not use this as a lock. Ask people before you record them.
      </footer>
      <ConfirmDialog />
    </>
  );
}

restoreModel();
restorePeople();
render(<Page />, document.body);
