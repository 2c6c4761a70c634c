/* A keeper's full copy of one stream, made while the case wants to read what it prints. The worker
 * fetches it in parcels, through the slate. runtime/output/tap.h is the worker's side. */
#ifndef RUNTIME_HOST_RECORDING_H
#define RUNTIME_HOST_RECORDING_H

#include "runtime/case/slate.h"
#include "runtime/support/buffer.h"

#include <stdbool.h>
#include <stdint.h>

struct recording {
    bool is_on;
    bool has_overflowed;
    struct buffer bytes;
    size_t sent;
};

void recording_add(struct recording *recording, const char *bytes, size_t size);
void recording_send(struct recording *recording, struct parcel *parcel);
void recording_stop(struct recording *recording);

#endif
