import compareVersions from 'semver/functions/compare';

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
  return (compareVersions(build.version, than.version) || build.builtAt - than.builtAt) > 0;
}
