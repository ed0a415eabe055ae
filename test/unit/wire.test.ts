import assert from 'node:assert/strict';
import fc from 'fast-check';
import { HoldfastError } from '../../ptyhost/protocol/errors';
import { encodeHead, FrameDecoder } from '../../ptyhost/wire/frames';
import { LineDecoder } from '../../ptyhost/wire/lines';
import { isProof, prove } from '../../ptyhost/wire/proof';

const SEEDED = { seed: 1, numRuns: 300 };
const cuts = fc.array(fc.nat(), { maxLength: 12 });
const bytes = fc.uint8Array({ maxLength: 300 }).map(Buffer.from);

function cutUp(stream, places) {
  const edges = [
    0,
    ...places.map((place) => place % (stream.length + 1)).sort((a, b) => a - b),
    stream.length,
  ];
  return edges.slice(1).map((end, index) => stream.subarray(edges[index], end));
}

describe('the message reader', () => {
  it('gives back what was sent, however it is cut', () => {
    const message = fc
      .string({ unit: 'grapheme' })
      .map((text) => ({ jsonrpc: '2.0', method: 'm', params: { text } }));
    fc.assert(
      fc.property(fc.array(message), cuts, fc.constantFrom('\n', '\r\n', '\n\n'), (sent, places, ending) => {
        const stream = Buffer.from(sent.map((each) => JSON.stringify(each) + ending).join(''));
        const decoder = new LineDecoder(10_000);
        assert.deepEqual(
          cutUp(stream, places).flatMap((chunk) => [...decoder.decode(chunk)]),
          sent,
        );
      }),
      SEEDED,
    );
  });

  it('refuses any other line with a typed error', () => {
    const junk = fc.oneof(bytes, fc.json().map(Buffer.from)).filter((line) => line.toString().trim());
    fc.assert(
      fc.property(junk, cuts, (line, places) => {
        const decoder = new LineDecoder(100);
        const read = () =>
          cutUp(Buffer.concat([line, Buffer.from('\n')]), places).map((chunk) => [...decoder.decode(chunk)]);
        assert.throws(read, HoldfastError);
      }),
      SEEDED,
    );
  });
});

describe("the keeper's framing", () => {
  it('gives back what was sent, however it is cut', () => {
    const frame = fc.tuple(
      fc.string({ unit: 'grapheme' }).map((pty) => ({ pty })),
      bytes,
    );
    fc.assert(
      fc.property(fc.array(frame), cuts, (sent, places) => {
        const stream = Buffer.concat(
          sent.flatMap(([header, body]) => [encodeHead(header, body.length), body]),
        );
        const decoder = new FrameDecoder();
        assert.deepEqual(
          cutUp(stream, places).flatMap((chunk) => decoder.decode(chunk)),
          sent,
        );
      }),
      SEEDED,
    );
  });

  it('passes a divisible body on in pieces, and the frames around it whole', () => {
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.boolean(), bytes)), fc.array(fc.nat()), (sent, places) => {
        const stream = Buffer.concat(
          sent.flatMap(([divisible, body], at) => [encodeHead({ divisible, at }, body.length), body]),
        );
        const decoder = new FrameDecoder(({ divisible }) => divisible);
        const joined = [];
        for (const [{ divisible, at }, piece] of cutUp(stream, places).flatMap((chunk) =>
          decoder.decode(chunk),
        )) {
          assert.ok(at === joined.length || (divisible && at === joined.length - 1));
          joined[at] = [divisible, Buffer.concat([joined[at]?.[1] ?? Buffer.alloc(0), piece])];
        }
        assert.deepEqual(joined, sent);
      }),
      SEEDED,
    );
  });

  it('makes no frame out of noise', () => {
    fc.assert(
      fc.property(fc.nat(40), bytes, (length, noise) => {
        const stream = Buffer.concat([
          Buffer.from([0, 0, 0, length, 0, 0, 0, 0, 0xff]),
          noise,
          Buffer.alloc(40),
        ]);
        assert.throws(() => new FrameDecoder().decode(stream));
      }),
      SEEDED,
    );
    assert.throws(() => new FrameDecoder().decode(Buffer.from('GET / HTTP/1.1')), /too long/);
  });
});

describe('the proof of the secret', () => {
  it('holds for one role, port, secret and pair of nonces', () => {
    const [address, nonces] = [
      { secret: 's', port: 1 },
      { client: 'c', host: 'h' },
    ];
    const proof = prove('host', address, nonces);
    assert.ok(isProof(proof, 'host', address, nonces));
    assert.ok(!isProof(proof, 'client', address, nonces));
    assert.ok(!isProof(proof, 'host', { ...address, port: 2 }, nonces));
    assert.ok(!isProof(proof, 'host', { ...address, secret: 't' }, nonces));
    assert.ok(!isProof(proof, 'host', address, { ...nonces, client: 'd' }));
  });
});
