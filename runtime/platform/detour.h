/* A way to stand before a function of one argument that must be called from its caller's own frame,
 * as setjmp() must. Each library that links this has one detour. */
#ifndef RUNTIME_PLATFORM_DETOUR_H
#define RUNTIME_PLATFORM_DETOUR_H

typedef void detour_target(void);

/* Set this first. */
extern __attribute__((visibility("hidden"))) detour_target *(*detour_choose)(const void *argument);

/* Asks detour_choose(), and jumps to what that returns, with the argument and the frame as they
 * were. */
__attribute__((visibility("hidden"))) void detour(void);

#endif
