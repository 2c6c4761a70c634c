/* What every stage of the runner shares. */
#ifndef HARNESS_HARNESS_H
#define HARNESS_HARNESS_H

#include "runtime/support/text.h"

#include <tine/plugin.h>

/* Holds whatever lasts as long as the run. */
extern struct arena *const lasting;

typedef LIST(const struct tine_marker *) marker_list;

/* The parts of the text that lie between any of the separators, and are not empty. */
string_list string_split(const char *text, const char *separators);

/* Prints one line, "runner: error: ...", with users' text made visible. The second exits too. */
PRINTF_LIKE(1, 2) void harness_complain(const char *format, ...);
PRINTF_LIKE(2, 3) _Noreturn void harness_exit(enum tine_exit status, const char *format, ...);

/* A path inside the installation that this runner belongs to, such as "lib/tine/host". */
const char *harness_installed(const char *relative);

#endif
