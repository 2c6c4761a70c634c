/* What collection is told of a program; runtime/protocol/messages.h has the format. */
#ifndef RUNTIME_PROGRAM_LISTING_H
#define RUNTIME_PROGRAM_LISTING_H

#include <tine/adapter.h>

void listing_add(const struct tine_series *series);

/* Tells whether a series has the cases that it was listed with. */
uint64_t listing_fingerprint(const struct tine_series *series);

#endif
