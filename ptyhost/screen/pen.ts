import { osc } from './sequence';
import { Background, Color, Foreground, type Pen } from './xterm';

export const PLAIN: Pen = { fg: 0, bg: 0 };

const FOREGROUND_FLAGS = [
  [Foreground.BOLD, 1],
  [Foreground.BLINK, 5],
  [Foreground.INVERSE, 7],
  [Foreground.INVISIBLE, 8],
  [Foreground.STRUCK, 9],
] as const;
const BACKGROUND_FLAGS = [
  [Background.DIM, 2],
  [Background.ITALIC, 3],
  [Background.OVERLINE, 53],
] as const;

/** The SGR parameters that give this pen from any other. */
export function renditionOf({ fg, bg, extended }: Pen): string {
  let params = '0';
  for (const [flag, param] of FOREGROUND_FLAGS) if (fg & flag) params += `;${param}`;
  for (const [flag, param] of BACKGROUND_FLAGS) if (bg & flag) params += `;${param}`;
  const underline = extended?._ext ?? 0;
  const style = (bg & Background.EXTENDED && (underline >> 26) & 7) || (fg & Foreground.UNDERLINE ? 1 : 0);
  if (style) params += style === 1 ? ';4' : `;4:${style}`;
  params += color(fg, 30) + color(bg, 40);
  // xterm stores SGR 59 as a colour of all ones.
  return params + ((underline & Color.MASK) === Color.MASK ? ';59' : color(underline, 50));
}

function color(word: number, base: number): string {
  const index = word & 0xff;
  switch (word & Color.MODE) {
    case 0:
      return '';
    case Color.NAMED:
      return `;${base + (index & 7) + (index & 8 ? 60 : 0)}`;
    case Color.INDEXED:
      return `;${base + 8};5;${index}`;
    default:
      return `;${base + 8};2;${(word >> 16) & 0xff};${(word >> 8) & 0xff};${index}`;
  }
}

/** The sequences that swap one pen for another, with its link and its protection from erasing. */
export function changePen(from: Pen, to: Pen): string {
  let change = `\x1b[${renditionOf(to)}m`;
  // SGR 0 ends protection in xterm.js, but not in other terminals.
  if (to.bg & Background.PROTECTED) change += '\x1b[1"q';
  else if (from.bg & Background.PROTECTED) change += '\x1b[0"q';
  const link = to.extended?.urlId || ';';
  return link === (from.extended?.urlId || ';') ? change : change + osc(8, link);
}
