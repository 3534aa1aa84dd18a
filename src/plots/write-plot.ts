import type * as ResvgModule from '@resvg/resvg-js';
import { messageOf, SonorantError } from '../core/errors.js';
import { writeOutput } from '../core/io/write-file.js';
import { files } from '../core/platform.js';
import { encodeUtf8 } from '../core/text/text.js';

/** Not a literal in the import, so that bundlers for browsers leave this native module alone. */
const RASTERISER: string = '@resvg/resvg-js';
const FONT_PROBE =
  '<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16"><text y="14">0</text></svg>';

async function renderPng(svg: string, where: string): Promise<Uint8Array> {
  const unsupported = (problem: string, remedy: string): SonorantError =>
    new SonorantError('unsupported', { where, problem, remedy: `${remedy}, or write an .svg file.` });
  const { Resvg } = (await import(/* @vite-ignore */ /* webpackIgnore: true */ RASTERISER).catch((error) => {
    throw unsupported(
      `PNG needs ${RASTERISER}, which did not load (${messageOf(error)}).`,
      'Install it again',
    );
  })) as typeof ResvgModule;
  const options = { fitTo: { mode: 'zoom', value: 2 }, imageRendering: 1, logLevel: 'off' } as const;
  // With no font, text is dropped without a word.
  if (!new Resvg(FONT_PROBE, options).render().pixels.some(Boolean)) {
    throw unsupported(
      'This machine has no font to draw the labels with.',
      'Install one, such as fonts-dejavu-core',
    );
  }
  return new Resvg(svg, options).render().asPng();
}

/** `svg` or `png`, by the path's extension. */
export function plotFormatOf(path: string): 'svg' | 'png' {
  const format = files().path.extname(path).slice(1).toLowerCase();
  if (format === 'svg' || format === 'png') return format;
  throw new SonorantError('bad-option', {
    where: path,
    problem: 'A plot is written as SVG or PNG.',
    remedy: 'End the name in .svg or .png.',
  });
}

/** Writes a plot as `.svg`, or as `.png` at two pixels to each of the SVG's. Needs Node. */
export async function writePlot(path: string, svg: string): Promise<void> {
  const bytes = plotFormatOf(path) === 'png' ? await renderPng(svg, path) : encodeUtf8(`${svg}\n`);
  writeOutput(path, [bytes]);
}
