/* How code comes to a function without the global offset table. Each processor has its own. */
#ifndef RUNTIME_PLATFORM_BRANCHES_H
#define RUNTIME_PLATFORM_BRANCHES_H

#include <stddef.h>
#include <stdint.h>

/* How often the code, which lies at `address`, seems to call `target` or to jump there. Where
 * instructions differ in size, other bytes may look so; then this errs towards more. */
size_t branches_to(const unsigned char *code, size_t size, uint64_t address, uint64_t target);

/* How often it seems to take the address of `target` without a slot. */
size_t branches_count_addresses(const unsigned char *code, size_t size, uint64_t address,
                                uint64_t target);

/* How often it seems to call or jump through the slot at `target`. */
size_t branches_through(const unsigned char *code, size_t size, uint64_t address, uint64_t target);

#endif
