import { NUDGE_SIGNAL } from '../../protocol/tab-order';

/** Longer than the 200 ms between VS Code's looks at the process. */
const BLINK_MS = 300;

/** VS Code titles a tab after the foreground process of its tty, which is the viewer. Returns the title's setter. */
export function controlTitle(): (title: string) => void {
  let wanted = process.title;
  const show = (title: string) => {
    wanted = title;
    process.title = title;
  };
  // VS Code reacts only to a change, and shows only the first word.
  process.on(NUDGE_SIGNAL, () => {
    process.title = `${wanted} .`;
    setTimeout(() => show(wanted), BLINK_MS);
  });
  return show;
}
