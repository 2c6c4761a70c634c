/* What compilers predefine to tell one system from another. Each name may go on in a longer text.
 */
#ifndef RUNTIME_PLATFORM_MACROS_H
#define RUNTIME_PLATFORM_MACROS_H

#include <stdbool.h>

bool macro_is_of_this_system(const char *name);
bool macro_is_of_other_system(const char *name);

#endif
