import type { Size } from './terminal';

export const sameSize = (a: Size, b: Size) => a.columns === b.columns && a.rows === b.rows;
