#include "runtime/platform/peek.h"

#include <stdint.h>
#include <sys/param.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    SMALLEST_PAGE = 4096
};

/* Page by page, since the kernel need not read any of a piece that is readable only in part. */
size_t peek_memory(void *out, const void *address, size_t size) {
    size_t done = 0;
    while (done < size) {
        uintptr_t next = (uintptr_t)address + done;
        size_t part = MIN(size - done, SMALLEST_PAGE - next % SMALLEST_PAGE);
        struct iovec to = {(char *)out + done, part};
        struct iovec from = {(void *)next, part};
        if (process_vm_readv(getpid(), &to, 1, &from, 1, 0) != (ssize_t)part) {
            break;
        }
        done += part;
    }
    return done;
}
