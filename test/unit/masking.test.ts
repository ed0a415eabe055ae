import assert from 'node:assert/strict';
import { maskColored } from '../../ptyhost/terminals/storage/colored-text';
import { mask, maskParts } from '../../ptyhost/terminals/storage/masking';
import { CREDENTIALS, GITHUB_TOKEN } from '../support/credentials';

describe('masking', () => {
  for (const { line, secret } of CREDENTIALS) {
    it(`hides the credential in: ${line.replace(secret, '…').replace('\n', ' ')}`, () => {
      const masked = mask(`before\n${line}\n`);
      assert.ok(!masked.includes(secret.slice(-8)) && !masked.includes(secret.slice(0, 8)), masked);
      assert.ok(masked.startsWith('before\n'));
      assert.equal(masked.length, line.length + 8);
    });
  }

  it('leaves ordinary output alone', () => {
    const text = [
      'commit 4f2a9c1e8b7d6a5f4e3d2c1b0a9f8e7d6c5b4a39',
      '[sudo] password for me:',
      'https://example.com:8080/a@b',
      'claude --resume 0b9f6c1e-8b7d-4a5f-9e3d-2c1b0a9f8e7d --max-tokens 4096',
      'input tokens: 1234567',
      '/home/me/secret-project/task-runner-with-a-long-name',
    ].join('\n');
    assert.equal(mask(text), text);
  });

  it('sees through colours and across arguments', () => {
    const coloured = `${GITHUB_TOKEN.slice(0, 9)}\x1b[31m${GITHUB_TOKEN.slice(9)}\x1b[0m ok`;
    assert.equal(maskColored(coloured), `${'*'.repeat(9)}\x1b[31m${'*'.repeat(31)}\x1b[0m ok`);
    assert.deepEqual(maskParts(['run', '--token', 'hunter22', 'a b'], ' '), [
      'run',
      '--token',
      '********',
      'a b',
    ]);
  });
});
