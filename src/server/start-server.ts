// Opens the model's threads and the gallery, and listens.
import { setMaxListeners } from 'node:events';
import { openGallery } from '../node/gallery/open-gallery.js';
import { defaultThreads } from '../node/limits.js';
import { openRecogniser } from '../node/open-recogniser.js';
import type { Recogniser } from '../speakers/recogniser-model.js';
import { checkTakesAudio } from '../speakers/recogniser/listener.js';
import type { OpenRecogniserOptions } from '../speakers/recogniser/options.js';
import { workersOf } from '../speakers/recogniser/task.js';
import type { OpenRecogniser } from '../speakers/workers/open-recogniser.js';
import { prepareTask } from '../speakers/workers/recogniser-tasks.js';
import { checkBinding, isLoopback } from './access.js';
import { createAdmission } from './admission.js';
import type { AppSettings } from './app.js';
import { listen, type Listening } from './listen.js';
import { describeRoutes } from './open-api.js';
import { ROUTES } from './route-list.js';
import type { Service } from './route.js';

export interface ServerOptions extends Omit<AppSettings, 'isOnLoopback'>, Pick<Service, 'others' | 'limits'> {
  readonly host: string;
  readonly port: number;
  readonly opening: Omit<OpenRecogniserOptions, 'maxWaiting'>;
}

/** So that no request waits for a thread to start. */
async function startAllThreads(recogniser: OpenRecogniser, threads: number): Promise<void> {
  const sessions = Array.from({ length: threads }, () => workersOf(recogniser).pin());
  await Promise.all(sessions.map((session) => session.run(prepareTask, null).finally(() => session.close())));
}

export async function startServer(model: Recogniser, options: ServerOptions): Promise<Listening> {
  const { host, port, others, limits, opening } = options;
  checkBinding(host, options.token);
  checkTakesAudio(model);
  const { threads = defaultThreads() } = opening;
  const admission = createAdmission(limits, threads);
  setMaxListeners(0, admission.stopping);
  // Whatever is admitted finds room in the recogniser's queue.
  const maxWaiting = threads + limits.maxWaiting + limits.maxLive;
  const recogniser = await openRecogniser(model, { ...opening, threads, maxWaiting });
  const opened: { close(): Promise<void> }[] = [recogniser];
  async function close(): Promise<void> {
    for (const one of opened) await one.close();
  }
  try {
    const gallery = await openGallery(options.speakersPath, recogniser);
    opened.unshift(gallery);
    await startAllThreads(recogniser, threads);
    const service = { recogniser, gallery, others, admission, limits, openApi: describeRoutes(ROUTES) };
    const listening = await listen(service, { ...options, isOnLoopback: isLoopback(host) }, host, port);
    return { ...listening, stop: () => listening.stop().finally(close) };
  } catch (error) {
    await close();
    throw error;
  }
}
