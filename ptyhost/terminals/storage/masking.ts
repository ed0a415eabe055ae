// Hides well-known shapes of credentials in whatever is about to be stored.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';

type Range = readonly [start: number, end: number];
type Scan = (source: { content: string; ext: string }) => unknown;

const MASK = '*';
/** One reads files. The other obeys `secretlint-disable`, which any program could print. */
const UNSUITED_RULES = /-(gcp|filter-comments)$/;
const SECRET_NAME = String.raw`[\w.-]{0,40}(?:password|passwd|passphrase|secret|token|credentials?|(?:api|access|private|secret)[_-]?key)`;

/** What a terminal shows and source files do not, and a few shapes that the rule set lacks. Group 1 is masked. */
const OWN_SHAPES = [
  new RegExp(String.raw`${SECRET_NAME}["']?\s?[=:]\s?["']?([^\s"']{6,})`, 'dgi'),
  new RegExp(String.raw`(?<!\S)--?${SECRET_NAME} +["']?([^\s"'-][^\s"']{3,})`, 'dgi'),
  /\b(?:Bearer|Authorization: *(?:Basic|token)) +([\w+/=.~-]{8,})/dgi,
  /:\/\/[^\s/:@]{0,100}:([^\s/@]{1,200})@/dg,
  /\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)/dg,
  /\b((?:sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|hf_|npm_|AIza|xox[a-z]-)[\w-]{20,})/dg,
  // A key of which the screen holds only the beginning.
  /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----([\s\S]*?)(?=-----END|$)/dg,
];

let found: Range[] = [];
let scans: Scan[] | undefined;

/** The rules are called directly, because secretlint's engine keeps a profile of every run for good. */
function loadScans(): Scan[] {
  const context = {
    sharedOptions: {},
    createTranslator: () => () => ({}),
    report: ({ range }: { range: Range }) => found.push(range),
  };
  return rules
    .filter(({ meta }) => !UNSUITED_RULES.test(meta.id))
    .flatMap(
      (rule) => (rule.create(context as never, { enableIDScanRule: true }).file as Scan | undefined) ?? [],
    );
}

function secretsIn(content: string): Range[] {
  scans ??= loadScans();
  found = [];
  for (const scan of scans) scan({ content, ext: '' });
  // Some rules report a range that stops short of the secret's end.
  const toWordEnd = ([start, end]: Range): Range => [
    start,
    end + content.slice(end, end + 200).search(/[\s"']|$/),
  ];
  const own = OWN_SHAPES.flatMap((shape) =>
    [...content.matchAll(shape)].map(({ indices }) => indices?.[1] as Range),
  );
  return [...found.map(toWordEnd), ...own];
}

/** Keeps the length and the white space, so that a screen keeps its shape. */
export function mask(text: string): string {
  let masked = '';
  for (const [start, end] of secretsIn(text).sort(([a], [b]) => a - b)) {
    masked += text.slice(masked.length, start);
    masked += text.slice(masked.length, end).replace(/\S/g, MASK);
  }
  return masked + text.slice(masked.length);
}

/** Masks parts that only together show a credential, such as a flag and its value. */
export function maskParts(parts: string[], separator: string): string[] {
  const masked = mask(parts.join(separator));
  let start = 0;
  return parts.map(({ length }) => {
    const part = masked.slice(start, start + length);
    start += length + separator.length;
    return part;
  });
}
