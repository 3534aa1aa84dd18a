// The fusion's two views of the audio, as people read of them. Models keep the short names, which are part of their ids.

const PLAIN_NAMES: Readonly<Record<string, string>> = {
  detailed: 'for clean audio',
  floored: 'for noisy audio',
};

export const VIEWS_EXPLAINED =
  'Each recording is heard in two ways. The one for clean audio keeps the quietest sounds. The one for noisy audio drops them, since noise and echo would change them.';

/** `ISV (floored)` as `ISV for noisy audio`, and `features.floored` as `features for noisy audio`. */
export function plainViewNames(name: string): string {
  return name.replace(
    / \((detailed|floored)\)|(?<=^features)\.(detailed|floored)$/,
    (_, view?: string, key?: string) => ` ${PLAIN_NAMES[view ?? key ?? '']}`,
  );
}
