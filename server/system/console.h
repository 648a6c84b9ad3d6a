/* For our own programs only: a library leaves the console to the game. */
#pragma once

/* Makes a Windows console show UTF-8 and colours, and keeps \r out of piped output, so that both
 * are as on Linux. Elsewhere it does nothing. */
void console_start(void);
