// The report's frame, style and building blocks.
import { formatCount } from '../../core/text/text.js';
import { VERSION } from '../../core/version.js';
import { BLUE, GRID, INK, MUTED, ORANGE } from '../../plots/colours.js';
import { Markup, markup, shorten, type Content } from '../../plots/markup.js';

/** The widths, in pixels, at which each picture is drawn. Shrinking one drawing would shrink its text. */
const [WIDE, NARROW] = [460, 296];

const STYLE = `
*{box-sizing:border-box}
body{margin:0;background:#f4f6f9;color:${INK};font:16px/1.55 system-ui,-apple-system,"Segoe UI",Roboto,Helvetica,Arial,sans-serif;overflow-wrap:anywhere}
main{max-width:1060px;margin:auto;padding:28px 20px 48px}
header p,footer,.quiet,dt,th{color:${MUTED}}
header p{margin:0 4px 14px}
header b{color:${INK}}
section{background:#fff;border:1px solid ${GRID};border-radius:12px;padding:24px 28px;margin-bottom:18px}
h1{font-size:30px;line-height:1.2;letter-spacing:-.02em;margin:4px 0 14px}
h2{font-size:21px;letter-spacing:-.01em;margin:0 0 14px}
h3{font-size:16px;margin:0 0 6px}
p,ul,ol{margin:0 0 10px}
ul,ol{padding-left:22px}
li{margin-bottom:6px}
.caution{background:#fff6ea;border-left:4px solid ${ORANGE};border-radius:4px;padding:9px 14px}
.figures{display:grid;grid-template-columns:repeat(auto-fit,minmax(125px,1fr));gap:10px;margin:0 0 16px}
.figures div{background:#f4f6f9;border-radius:8px;padding:12px 16px}
dt,.figures small{font-size:14px}
dd{margin:0;white-space:pre-line}
.figures b{display:block;font-size:27px;line-height:1.3}
.figures .decided b{color:${BLUE}}
.figures small{display:block;line-height:1.35}
nav{display:flex;flex-wrap:wrap;gap:4px 20px;font-size:14px}
.columns{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(100%,400px),1fr));gap:22px 36px}
.multiples{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(100%,300px),1fr));gap:8px 20px;align-items:end}
.columns>*{min-width:0}
.columns+*,.scroll+*,.multiples+*,div:has(>.measures)+*{margin-top:22px}
figure{margin:0;container-type:inline-size}
.narrow{display:none}
@container (width < ${WIDE - 30}px){.wide{display:none}.narrow{display:block}figure .narrow svg{max-width:380px}}
figure svg{display:block;width:100%;max-width:520px;height:auto}
footer,.quiet{font-size:14px}
figure .quiet{margin:6px 0 0}
footer{text-align:center}
.scroll{overflow-x:auto}
table{width:100%;border-collapse:collapse;font-size:14.5px;font-variant-numeric:tabular-nums}
th,td{text-align:left;vertical-align:top;padding:6px 14px 6px 0;border-bottom:1px solid ${GRID}}
th{font-size:13px;font-weight:600;overflow-wrap:normal}
td:first-child{min-width:6.5em}
tr>:last-child{padding-right:0}
tbody tr:last-child td{border:0}
.number{text-align:right}
td.number{white-space:nowrap}
.bar{display:block;height:9px;min-width:2px;margin-top:7px;border-radius:2px;background:${BLUE}}
td:has(.bar){width:40%}
.measures{display:grid;gap:10px;margin:0}
.measures dt{color:inherit;font-size:16px}
.measures dd{color:${MUTED};font-size:14px}
.facts{display:grid;grid-template-columns:repeat(auto-fill,minmax(280px,1fr));gap:12px 24px;margin-bottom:0}
a,summary{cursor:pointer;color:${BLUE}}
@media (max-width:600px){
main{padding:16px 8px 32px}
section{padding:18px 14px;margin-bottom:10px}
h1{font-size:22px}
.figures{grid-template-columns:1fr 1fr;gap:8px}
.figures div{padding:10px 12px}
.facts{grid-template-columns:1fr;gap:8px;font-size:14px}
table{font-size:13px}
th,td{padding-right:8px}
td.number{white-space:normal;overflow-wrap:normal}
th{font-size:12px}
}
@media print{body{background:#fff}figure,tr{break-inside:avoid}}
`;

/** A whole page. Its policy forbids every script and request, should anything ever slip past the escaping. */
export function page(title: string, body: Content): string {
  return `<!doctype html>\n${
    markup`<html lang="en"><head><meta charset="utf-8"><meta name="generator" content="Sonorant ${VERSION}">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
      <link rel="icon" href="data:,"><title>${title}</title><style>${new Markup(STYLE)}</style></head>
      <body><main>${body}<footer>Made by Sonorant ${VERSION}</footer></main></body></html>`.source
  }\n`;
}

const anchorOf = (heading: string): string => heading.toLowerCase().replaceAll(' ', '-');

export function linkTo(heading: string, text = heading): Markup {
  return markup`<a href="#${anchorOf(heading)}">${text}</a>`;
}

export function section(heading: string, ...content: Content[]): Markup {
  return markup`<section id="${anchorOf(heading)}"><h2>${heading}</h2>${content}</section>`;
}

/** Blocks side by side, or one under another on a narrow screen. */
export function columns(...blocks: Content[]): Markup {
  return markup`<div class="columns">${blocks}</div>`;
}

export function block(heading: string, ...content: Content[]): Markup {
  return markup`<div><h3>${heading}</h3>${content}</div>`;
}

export interface Drawing {
  readonly picture: Markup;
  readonly caption: string;
}

/** A picture drawn for each width, of which the page shows the one that fits. */
export function figure(heading: string, draw: (width: number) => Drawing): Markup {
  const version = (kind: string, { picture, caption }: Drawing): Markup =>
    markup`<div class="${kind}">${picture}<p class="quiet">${caption}</p></div>`;
  return markup`<figure><h3>${heading}</h3>${version('wide', draw(WIDE))}${version('narrow', draw(NARROW))}</figure>`;
}

/** Columns from `firstNumber` on hold numbers. */
export function table(
  header: readonly string[],
  rows: readonly (readonly Content[])[],
  firstNumber = Infinity,
): Markup {
  const kind = (column: number): Content => column >= firstNumber && markup` class="number"`;
  const head = header.map((name, column) => markup`<th${kind(column)}>${name}</th>`);
  const body = rows.map(
    (row) => markup`<tr>${row.map((cell, column) => markup`<td${kind(column)}>${cell}</td>`)}</tr>`,
  );
  return markup`<div class="scroll"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

/** A bar for a table's cell, `share` of the way across. */
export function bar(share: number): Markup {
  return markup`<span class="bar" style="width:${100 * (share || 0)}%"></span>`;
}

/** Names with their values, in a grid. */
export function facts(entries: readonly (readonly [string, string])[]): Markup {
  return markup`<dl class="facts">${entries.map(([name, value]) => markup`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
}

const MOST_LISTED = 200;
const MOST_UNFOLDED = 10;

/** A list of any length: the first few items, then some more folded away, then a count of the rest. */
export function list(items: readonly string[]): Content {
  const draw = (some: readonly string[]): Content =>
    markup`<ul>${some.map((text) => markup`<li>${shorten(text, 1000)}</li>`)}</ul>`;
  if (items.length <= MOST_UNFOLDED) return draw(items);
  const rest = items.length - MOST_LISTED;
  return markup`${draw(items.slice(0, MOST_UNFOLDED))}<details><summary>${formatCount(items.length - MOST_UNFOLDED)}
    more</summary>${draw(items.slice(MOST_UNFOLDED, MOST_LISTED))}${
      rest > 0 && markup`<p class="quiet">${formatCount(rest)} of them are not listed.</p>`
    }</details>`;
}
