#ifndef RUNTIME_PLATFORM_NEAR_JUMP_H
#define RUNTIME_PLATFORM_NEAR_JUMP_H

#include "runtime/platform/processor.h"

/* As processor_encode_jump(), but shorter, for code that will lie at `from`. Returns 0 if the
 * target is too far from there. */
size_t near_jump_encode(unsigned char code[LONGEST_JUMP], const void *from, const void *target);

#endif
