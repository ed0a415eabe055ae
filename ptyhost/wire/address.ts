import { readIfPresent } from '../system/files';
import type { StateFolder } from '../system/paths';

export const LOOPBACK = '127.0.0.1';

/** The content of the address file. Like the greeting, it only ever gains optional parts. */
export interface Address {
  port: number;
  secret: string;
  pid: number;
  /** When the process started, which tells it from a later one with the same pid. */
  started: string;
}

/** A damaged file counts as none: a host that is alive publishes its address again. */
export function readAddress(folder: StateFolder): Address | undefined {
  let address: Address | null;
  try {
    address = JSON.parse(readIfPresent(folder.address) ?? 'null');
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
  if (!address || typeof address.secret !== 'string') return undefined;
  return Number.isInteger(address.port) && address.port > 0 && address.port <= 0xffff ? address : undefined;
}
