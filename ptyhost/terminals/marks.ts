/** OSC 633 escapes backslashes, semicolons and control characters in its values. */
export function unescapeMark(value: string): string {
  return value.replace(/\\(\\|x[0-9a-f]{2})/gi, (_, code: string) =>
    code === '\\' ? code : String.fromCharCode(Number.parseInt(code.slice(1), 16)),
  );
}
