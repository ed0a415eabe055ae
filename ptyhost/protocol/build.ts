/** Rises whenever a message outside the lasting ones changes incompatibly. */
export const PROTOCOL = 1;

export interface Build {
  version: string;
  /** Milliseconds since 1970. Orders builds of one version. */
  builtAt: number;
}

export function buildId({ version, builtAt }: Build): string {
  return `${version}-${builtAt}`;
}

export function isNewer(build: Build, than: Build): boolean {
  if (build.version === than.version) return build.builtAt > than.builtAt;
  // Every client comes here as it starts, and loading this would be a fiftieth of its time.
  const isHigher: typeof import('semver/functions/gt') = require('semver/functions/gt');
  return isHigher(build.version, than.version);
}
