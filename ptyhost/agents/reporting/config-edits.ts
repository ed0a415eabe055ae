// Adds Holdfast's hooks to a JSON config, and takes them out again, leaving every other byte as it was.
// jsonc-parser's own `modify` reformats the lines that it touches, and drops the comments beside what it removes.
import { createScanner, findNodeAtLocation, getNodeValue, type Node, parseTree } from 'jsonc-parser';
import { HOOK_VARIABLE } from './hook-files';

function treeOf(text: string): Node {
  const root = parseTree(text, [], { allowTrailingComma: true });
  if (root?.type !== 'object') throw new Error('it does not hold a JSON object');
  return root;
}

function containerAt(text: string, path: string[], type: 'object' | 'array'): Node | undefined {
  const node = findNodeAtLocation(treeOf(text), path);
  if (node && node.type !== type) throw new Error(`${path.join('.')} is not an ${type}`);
  return node;
}

/** As the first child, where it disturbs no comma or comment. */
function insert(text: string, parent: Node, depth: number, value: unknown, key?: string): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const newline = (text.includes('\r\n') ? '\r\n' : '\n') + indent.repeat(depth);
  const entry = `\n${key ? `"${key}": ` : ''}${JSON.stringify(value, null, indent)}`;
  const at = parent.offset + 1;
  return (
    text.slice(0, at) +
    entry.replaceAll('\n', newline) +
    (parent.children?.length ? ',' : '') +
    text.slice(at)
  );
}

function commaAfter(text: string, node: Node | undefined): number | undefined {
  if (!node) return undefined;
  const scanner = createScanner(text, true);
  scanner.setPosition(node.offset + node.length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function cut(text: string, node: Node): string {
  const siblings = node.parent?.children ?? [];
  const comma = commaAfter(text, node) ?? commaAfter(text, siblings[siblings.indexOf(node) - 1]);
  const before = text.slice(0, node.offset);
  // A line comment needs the line break that ends it.
  const start = /\/\/.*\s*$/.test(before.slice(-500)) ? node.offset : before.trimEnd().length;
  const isKept = (_: string, index: number) =>
    index !== comma && (index < start || index >= node.offset + node.length);
  return text.split('').filter(isKept).join('');
}

const isOurs = (node: Node) => JSON.stringify(getNodeValue(node)).includes(HOOK_VARIABLE);

/** What Holdfast made spans lines, and an empty `{}` or `[]` of the user's does not. */
export const isHollow = (text: string) => /^[[{]\s*\n\s*[\]}]\s*$/.test(text);

function cutIfHollow(text: string, path: string[]): string {
  const node = findNodeAtLocation(treeOf(text), path);
  return node?.parent && isHollow(text.slice(node.offset, node.offset + node.length))
    ? cut(text, node.parent)
    : text;
}

export function withoutHooks(text: string): string {
  for (const { children: [key, groups] = [] } of containerAt(text, ['hooks'], 'object')?.children ?? []) {
    const group = groups?.type === 'array' && groups.children?.find(isOurs);
    if (!group) continue;
    // The user may have put a hook of their own into Holdfast's group.
    const hooks = findNodeAtLocation(group, ['hooks'])?.children ?? [];
    const rest = cut(text, hooks.every(isOurs) ? group : (hooks.find(isOurs) ?? group));
    return withoutHooks(cutIfHollow(cutIfHollow(rest, ['hooks', key?.value]), ['hooks']));
  }
  return text;
}

export function withHooks(original: string, groups: Record<string, object>): string {
  let text = withoutHooks(original);
  const entries = Object.entries(groups).map(([event, group]) => [event, [group]] as const);
  if (!containerAt(text, ['hooks'], 'object'))
    return insert(text, treeOf(text), 1, Object.fromEntries(entries), 'hooks');
  for (const [event, list] of entries.reverse()) {
    const existing = containerAt(text, ['hooks', event], 'array');
    const hooks = containerAt(text, ['hooks'], 'object') as Node;
    text = existing ? insert(text, existing, 3, list[0]) : insert(text, hooks, 2, list, event);
  }
  return text;
}
