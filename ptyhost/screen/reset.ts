const POP_KITTY_FLAGS = '\x1b[<99u\x1b[=0u';

export const RESET_COLORS = [104, 110, 111, 112].map((code) => `\x1b]${code}\x1b\\`).join('');

/**
 * Leaves a tty as a shell expects it. On the main screen it neither moves the cursor nor erases:
 * whatever would move the cursor stands between a save and a restore.
 */
export const RESET_MODES = [
  '\x18\x1b[?2026l',
  // The saved cursor is per screen, so leaving the alternate one restores the main one's.
  `\x1b7${POP_KITTY_FLAGS}\x1b[?1049l${POP_KITTY_FLAGS}`,
  '\x1b7\x1b[r\x1b8',
  // Restoring a cursor restores origin mode too, so only a soft reset ends it in place.
  '\x1b[!p\x1b[4l\x1b[20l\x1b[?7h\x1b[?25h\x1b>',
  ...[1, 5, 9, 45, 1000, 1002, 1003, 1004, 1005, 1006, 1015, 1016, 2004, 2031, 2048].map(
    (mode) => `\x1b[?${mode}l`,
  ),
  '\x1b(B\x1b)B\x0f\x1b[m\x1b]8;;\x1b\\\x1b[0 q\x1b[>4m',
  RESET_COLORS,
  // No mode may come back with the saved cursor.
  '\x1b7',
].join('');
