import type { z as Zod, ZodType } from 'zod';
import { locatedAt, messageOf, SonorantError } from '../errors.js';
import type { ByteSource } from './files.js';
import { withFile } from '../platform.js';
import { asText, wholeText, type TextOptions } from './text-file.js';
import { formatBytes } from '../text/text.js';

const MOST_BYTES = 1 << 20;
const MOST_LISTED_ISSUES = 10;

function readText(source: ByteSource, options: TextOptions): string {
  if (source.size <= MOST_BYTES) return wholeText(asText(source, options));
  throw new SonorantError('limit', {
    where: source.name,
    problem: `The file has ${formatBytes(source.size)}, and settings may have ${formatBytes(MOST_BYTES)}.`,
    remedy: 'Check the path.',
  });
}

async function parseMapping(path: string, options: TextOptions): Promise<object> {
  const text = withFile(path, (source) => readText(source, options)).replace(/\r\n?/g, '\n');
  const { parse } = await import('yaml');
  const refuse = (problem: string): SonorantError =>
    new SonorantError('bad-file', {
      where: path,
      problem,
      remedy: 'Write YAML ("name: value" lines) or a JSON object.',
    });
  let value: unknown;
  try {
    // JSON is YAML too. The parser refuses repeated keys, which JSON.parse would let pass.
    value = parse(text, { logLevel: 'error' });
  } catch (error) {
    throw refuse(`${messageOf(error).split('\n')[0].replace(/[:.]$/, '')}.`);
  }
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value;
  throw refuse(value === null ? 'The file holds no settings.' : 'The file does not hold settings by name.');
}

/**
 * Reads a YAML or JSON file and validates it. The schema is made from the zod that is passed in, so that zod
 * and yaml load only when a file is read. A `SonorantError` from a schema's transform gains the file's name.
 */
export async function readSettingsFile<Settings>(
  path: string,
  options: TextOptions,
  schemaOf: (z: typeof Zod) => ZodType<Settings>,
): Promise<Settings> {
  const mapping = await parseMapping(path, options);
  const { z } = await import('zod');
  try {
    return schemaOf(z).parse(mapping);
  } catch (error) {
    if (error instanceof SonorantError) throw locatedAt(path, error);
    if (!(error instanceof z.ZodError)) throw error;
    const issues = error.issues
      .slice(0, MOST_LISTED_ISSUES)
      .map((issue) => (issue.path.length > 0 ? `${issue.path.join('.')}: ` : '') + issue.message);
    throw new SonorantError('bad-option', {
      where: path,
      problem: `${issues.join('; ')}.`,
      remedy: 'Correct the file. The manual lists the settings.',
    });
  }
}
