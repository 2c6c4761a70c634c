/* Turns what ASan, LSan, UBSan and TSan report into findings. */
#ifndef RUNTIME_CHECKERS_SANITIZER_H
#define RUNTIME_CHECKERS_SANITIZER_H

#include <stdbool.h>
#include <tine/internal/macros.h>

/* The host program passes on each piece that a sanitizer prints, and the line that ends a report.
 */
TINE_API void tine_sanitizer_print(const char *text);
TINE_API void tine_sanitizer_conclude(const char *summary);

/* Whether the process has a sanitizer's runtime. */
bool sanitizer_is_present(void);

/* Once, in the host. Returns 0, or -1 with errno set. */
int sanitizer_install(void);

/* Whether any memory is out of reach. It is a finding only if `is_charged`. */
bool sanitizer_finds_leaks(bool is_charged);

/* Whether what this thread allocates from now on is never a leak. Calls must alternate. */
void sanitizer_excuse(bool is_excused);

#endif
