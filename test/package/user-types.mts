// Must compile with the DOM library and the strictest options. It is never run.
import * as portable from 'sonorant';
import { encodeWav, readAudio } from 'sonorant/audio';
import { threadExecutor } from 'sonorant/core';
import * as node from 'sonorant/node';
import { decodeSpeaker, encodeSpeaker, encodeSpeakers, openGallery, openRecogniser } from 'sonorant/speakers';

const recogniser = await openRecogniser('starter');
const anna = await recogniser.enroll('anna', ['anna.wav']);
const wav = encodeWav(await readAudio('anna.wav'));

for (const bytes of [wav, encodeSpeaker(anna), encodeSpeakers([anna]), portable.encodeSpeakers([anna])]) {
  const blob = new Blob([bytes]);
  await new Response(bytes).arrayBuffer();
  await crypto.subtle.digest('SHA-256', bytes);
  decodeSpeaker(await blob.arrayBuffer());
}

const gallery = await openGallery('speakers.safetensors', recogniser);
const { ranking } = await gallery.identify(new Blob([wav]), { top: 3, signal: AbortSignal.timeout(1000) });
export const best: string | undefined = ranking[0]?.speaker;

const live = recogniser.listen([anna], { sampleRate: 8000, format: 'mulaw' });
for (const event of await live.push(wav))
  if (event.type === 'decision') console.log(event.speaker ?? event.reason);

export const executors: node.Executor[] = [
  threadExecutor({ threads: 2 }),
  threadExecutor(2),
  threadExecutor(),
];
export const options: node.AbxOptions = { distance: 'angular' };

// @ts-expect-error This shows that the types were found.
await gallery.remove(anna);
