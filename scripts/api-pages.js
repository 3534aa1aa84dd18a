// A TypeDoc plugin that shortens the Markdown reference. A signature already shows its parameters and result, so
// their tables become one line of links.
import { format } from 'prettier';
import { Converter, ReflectionKind } from 'typedoc';
import { MarkdownPageEvent } from 'typedoc-plugin-markdown';

const REPEATED = /^#+ (Type Parameters|Parameters|Returns|Extends|Extended by|Inherited from|Overrides)\n/;
const LINK = /\[`\w+`\]\([^)]+\)/g;

/** A section whose table describes its rows, or that has prose, says more than the signature. */
const onlyRepeats = (section) => REPEATED.test(section) && !/\| Description \||\n\n[A-Z]/.test(section);

function shorten(member) {
  const sections = member.split(/^(?=#{4,} )/m);
  const kept = [];
  let links = new Set();
  const flush = () => {
    if (links.size > 0) kept.push(`Types: ${[...links].join(', ')}\n\n`);
    links = new Set();
  };
  for (const section of sections) {
    if (!onlyRepeats(section)) {
      flush();
      kept.push(section.replace(/^#+ (Properties|Methods|Example)\n\n/, ''));
    } else if (/^#+ (Parameters|Returns)/.test(section)) {
      for (const [link] of section.matchAll(LINK)) links.add(link);
    }
  }
  flush();
  return kept.join('').replace(/^##### /gm, '#### ');
}

/** TypeDoc breaks a signature's lines at each union. A method parses once it is made a function. */
async function withTidySignatures(text) {
  const parts = text.split(/(?<=^#+ \w+\(\)\n\n```ts\n)([^`]*)/m);
  const tidy = async (code) => {
    const prefix = code.startsWith('function ') ? '' : 'function ';
    const source = prefix + code.replace(/\s+/g, ' ');
    return (await format(source, { parser: 'typescript', printWidth: 110, singleQuote: true })).slice(
      prefix.length,
    );
  };
  return (await Promise.all(parts.map((part, i) => (i % 2 ? tidy(part) : part)))).join('');
}

async function needsNode(subject) {
  const [node, portable] = await Promise.all(
    ['node/checked', 'checked'].map((folder) => import(`../dist/${folder}/${subject}.js`)),
  );
  return Object.keys(node).filter((name) => !(name in portable));
}

async function finish(page) {
  const subject = page.model.name;
  const body = page.contents
    .replace(/^# .*\n\n|^\*\*\*\n\n|<a id="[^"]*"><\/a> | +$/gm, '')
    // With the anchors of members gone, a type's own needs no number.
    .replace(/(\[`(\w+)`\]\([^)#]*#\2)-\d+\)/gi, '$1)')
    .split(/^(?=#{2,3} )/m)
    .map(shorten)
    .join('');
  const link = (name) => `[\`${name}\`](#${name.toLowerCase()})`;
  const functions = [...body.matchAll(/^### (\w+)\(\)$/gm)].map(([, name]) => link(name));
  const nodeOnly = (await needsNode(subject)).map(link);
  page.contents = [
    `# sonorant/${subject}`,
    '`npm run docs:api` writes this page from the source. [The API](../api.md) has the conventions.',
    functions.join(' · '),
    ...(nodeOnly.length > 0 ? [`Only in Node: ${nodeOnly.join(', ')}.`] : []),
    await withTidySignatures(`${body.trimEnd()}\n`),
  ].join('\n\n');
}

/** TypeDoc gives an interface with no comment that of one which it extends, and which may not be true of it. */
function dropInheritedSummaries(context) {
  for (const reflection of context.project.getReflectionsByKind(ReflectionKind.Interface)) {
    const { declarations } = context.getSymbolFromReflection(reflection);
    if (!declarations.some(({ jsDoc }) => jsDoc)) reflection.comment = undefined;
  }
}

export function load({ converter, renderer }) {
  converter.on(Converter.EVENT_RESOLVE_END, dropInheritedSummaries, -1000);
  renderer.on(MarkdownPageEvent.END, (page) => {
    if (!page.model.isProject()) page.preWriteAsyncJobs.push(finish);
  });
}
