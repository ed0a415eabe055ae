import * as z from 'zod';
import { terminalId } from './terminal';

/** A copy of one workspace's layout, which the host keeps so that `holdfast save` can include it. */
export const layout = z.object({
  /** Null stands for a terminal that was deleted. */
  terminals: z.array(terminalId.nullable()),
  /** Opaque to the host. It names terminals by their place in `terminals`, and holds no text. */
  arrangement: z.json(),
});
export type Layout = z.infer<typeof layout>;
