// The people to compare with, once nobody is still being added or learnt.
import { computed } from '@preact/signals';
import { enrolling } from './enrollment.js';
import { until, type Run } from './job.js';
import { gallery, type Gallery } from './people.js';

export const settledGallery = computed(() => (enrolling.progress.value ? undefined : gallery.value));

export async function waitForGallery(run: Run): Promise<Gallery> {
  if (!settledGallery.peek()) run.report('Waiting for the voices to be learnt');
  return until(settledGallery, run.signal);
}

export const NOBODY = 'There is nobody to compare with yet. Add a person first, or try a sample.';
