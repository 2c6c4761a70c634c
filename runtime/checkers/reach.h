/* Spares LeakSanitizer its search, which takes milliseconds, where it could find nothing. */
#ifndef RUNTIME_CHECKERS_REACH_H
#define RUNTIME_CHECKERS_REACH_H

#include <stdbool.h>

/* Follows pointers as that search does, but from only some of its roots. If every block is reached
 * even so, none has leaked; "no" proves nothing. The caller's frame is the first that counts. */
bool reach_finds_every_block(void);

#endif
