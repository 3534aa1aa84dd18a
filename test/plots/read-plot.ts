import { unzlibSync } from 'fflate';

/** The pixels of the first image in a plot, as palette indices, top row first. */
export function pixelsOf(svg: string) {
  const png = Buffer.from(/base64,([^"]+)/.exec(svg)![1], 'base64');
  const [width, height] = [png.readUInt32BE(16), png.readUInt32BE(20)];
  const at = png.indexOf('IDAT', 33 + 12 + 768);
  const lines = unzlibSync(png.subarray(at + 4, at + 4 + png.readUInt32BE(at - 4)));
  return Array.from({ length: height }, (_, y) => [
    ...lines.subarray(y * (width + 1) + 1, (y + 1) * (width + 1)),
  ]);
}

export function textsOf(svg: string) {
  return [...svg.matchAll(/<text[^>]*>([^<]*)</g)].map((match) => match[1]);
}

/** Where the tick of this text is along the x axis, in the pixels of the data's area. */
export function xOfTick(svg: string, text: string) {
  return Number(new RegExp(`<text x="([\\d.]+)" y="[\\d.]+">${text}<`).exec(svg)![1]);
}
