/* The jump that is written over a function's entry, by mocks and by adapters. */
#ifndef RUNTIME_PLATFORM_NEAR_JUMP_H
#define RUNTIME_PLATFORM_NEAR_JUMP_H

#include <stddef.h>

/* As processor_encode_jump(), but shorter, for code that will lie at `from`. Returns 0 if the
 * target is too far from there. The limit leaves a margin, so that instructions that are moved to
 * the target still reach what they name. */
size_t near_jump_encode(unsigned char *code, const void *from, const void *target);

/* The first place in that code that seems to call the target, or to jump to it; or NULL. */
const char *near_jump_find(const char *start, const char *end, const void *target);

#endif
