import type { ProcessTable } from './process-table';
import { procTable } from './processes-proc';
import { psTable } from './processes-ps';

export const processes: ProcessTable = process.platform === 'linux' ? procTable : psTable;
