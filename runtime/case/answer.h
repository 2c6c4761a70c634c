/* What an attempt tells the driver that asked for it (harness/run/driver.h). The answer lies on the
 * slate, so it survives any way of dying. Each attempt starts with 0 and no bytes.
 *
 * The number always reaches the driver, at no cost. The bytes do only if the attempt fails or calls
 * answer_deliver(), either of which takes a round trip to the keeper. */
#ifndef RUNTIME_CASE_ANSWER_H
#define RUNTIME_CASE_ANSWER_H

#include "runtime/case/case.h"

static inline void answer_set_number(uint32_t number) {
    slate->answer_number = number;
}

/* Returns false, and adds nothing, if they would pass ANSWER_CAPACITY. One thread at a time. */
static inline bool answer_add(const void *bytes, size_t size) {
    size_t used = slate->answer_size;
    if (used > ANSWER_CAPACITY || size > ANSWER_CAPACITY - used) {
        return false;
    }
    memcpy(slate->answer + used, bytes, size);
    slate->answer_size = (uint32_t)(used + size);
    return true;
}

static inline void answer_deliver(void) {
    case_flag(REPORT_ANSWERS);
}

#endif
