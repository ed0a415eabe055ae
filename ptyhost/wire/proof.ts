import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import type { Address } from './address';

export interface Nonces {
  client: string;
  host: string;
}

export function randomToken(): string {
  return randomBytes(24).toString('base64url');
}

/** The role stops a proof from being reflected, and the port stops it from being relayed to another host. */
export function prove(role: keyof Nonces, { secret, port }: Address, nonces: Nonces): string {
  const claim = JSON.stringify([role, port, nonces.client, nonces.host]);
  return createHmac('sha256', secret).update(claim).digest('base64url');
}

export function isProof(offered: unknown, role: keyof Nonces, address: Address, nonces: Nonces): boolean {
  const expected = Buffer.from(prove(role, address, nonces));
  const given = Buffer.from(String(offered));
  return given.length === expected.length && timingSafeEqual(given, expected);
}
