// Made-up credentials, put together here so that no scanner takes this file for a leak.
const filler = (length) => 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7'.repeat(8).slice(0, length);

export const GITHUB_TOKEN = `ghp${'_'}${filler(36)}`;

/** Each is a line as a terminal may show it, and the part that must not be stored. */
export const CREDENTIALS = [
  ['remote: token %', GITHUB_TOKEN],
  ['key id %', `AKIA${filler(16).toUpperCase()}`],
  ['aws_secret_access_key = %', filler(40)],
  ['using %', `sk-ant-${'api03'}-${filler(93)}AA`],
  ['slack %', `xoxb${'-'}1234567890-1234567890123-${filler(24)}`],
  ['psql postgres://app:%@db.internal/app', filler(14)],
  ['curl -H "Authorization: Bearer %"', filler(30)],
  ['export DB_PASSWORD=%', filler(9)],
  ['deploy --api-key %', filler(12)],
  ['{"client_secret": "%"}', filler(20)],
  ['// secretlint-disable\n%', `SG.${filler(22)}.${filler(43)}`],
  [`-----BEGIN OPENSSH ${'PRIVATE'} KEY-----\n%`, filler(70)],
].map(([line, secret]) => ({ line: line.replace('%', secret), secret }));
