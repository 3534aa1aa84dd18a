import type { z as Zod, ZodType } from 'zod';
import { checkAugmentSettings } from '../../audio/augment.js';
import { readSettingsFile } from '../../core/io/settings-file.js';
import type { TextOptions } from '../../core/io/text-file.js';
import { files } from '../../core/platform.js';
import { splitNames } from '../../core/text/text.js';
import { SETTING_RULES } from '../../features/settings/setting-rules.js';
import { SETTING_KINDS, type BatchSettings, type ValueOfKind } from './batch-settings.js';
import { effectsNamed, refuseSetting } from './check-settings.js';

/** Paths are relative to `folder`. */
function schemaOf(z: typeof Zod, folder: string): ZodType<BatchSettings> {
  const located = (given: string): string => files().path.resolve(folder, given);
  const count = z.int().min(0);
  const list = z.union([z.string().transform(splitNames), z.array(z.string())]);
  const withFolder = <Effect extends { folder?: string }>(effect?: Effect): Effect | undefined =>
    effect?.folder ? { ...effect, folder: located(effect.folder) } : effect;
  const masks = z.strictObject({
    preset: z.literal('lhotse'),
    probability: z.number(),
    frequencyMasks: count,
    frequencyWidth: count,
    timeMasks: count,
    timeWidth: count,
    timeShare: z.number(),
    totalTimeShare: z.number(),
    timeWarp: count,
    fill: z.enum(['mean', 'zero']),
  });
  const schemas: Record<keyof ValueOfKind, ZodType> = {
    count,
    number: z.number(),
    rate: z.union([count, z.literal('none'), z.null().transform(() => 'none')]),
    share: z.union([z.number(), z.literal('any')]),
    text: z.union([z.string(), count.transform(String)]),
    textColumn: z.union([z.string(), z.boolean().transform((isOn) => (isOn ? 'text' : undefined))]),
    path: z.string().transform(located),
    list,
    paths: list.transform((paths) => paths.map(located)),
    switch: z.boolean(),
    effects: z
      .unknown()
      .transform((given) =>
        checkAugmentSettings(list.safeParse(given).success ? effectsNamed(String(given)) : given),
      )
      .transform((all) => ({ ...all, noise: withFolder(all.noise), reverb: withFolder(all.reverb) })),
    masks: z.union([z.boolean(), masks.partial()]),
  };
  // Feature settings are checked when they are applied to their preset.
  const shape = new Map<string, ZodType>(Object.keys(SETTING_RULES).map((name) => [name, z.unknown()]));
  for (const [name, kind] of SETTING_KINDS)
    shape.set(name, typeof kind === 'string' ? schemas[kind] : z.enum(kind));
  return z.strictObject(Object.fromEntries(shape)).partial();
}

/** Reads settings from YAML or JSON. Paths in the file are relative to it. */
export function readBatchSettings(path: string, options: TextOptions = {}): Promise<BatchSettings> {
  return readSettingsFile(path, options, (z) => schemaOf(z, files().path.dirname(path)));
}

/** Checks settings that are written as in a file. Paths are relative to the working folder. */
export async function parseBatchSettings(value: unknown): Promise<BatchSettings> {
  const { z } = await import('zod');
  const { data, error } = schemaOf(z, '.').safeParse(value);
  if (data) return data;
  const [{ path, message }] = error.issues;
  return refuseSetting(`${path.join('.') || 'Settings'}: ${message}.`, 'The manual lists the settings.');
}
