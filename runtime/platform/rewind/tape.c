#include "runtime/platform/rewind/tape.h"

#include "runtime/platform/rewind/machine.h"

#include <sys/mman.h>
#include <sys/syscall.h>

enum {
    TAPE_SIZE = 10 << 20,
    CACHE_LINE = 64
};

static struct range tape;

/* Small parts lie together at the start, so that they touch few pages. */
static struct range unused;

bool tape_open(void) {
    long start = RAW(mmap, 0, TAPE_SIZE, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
    if (start < 0) {
        return false;
    }
    /* Where huge pages are the default, the first touch would clear 2 MB. */
    (void)RAW(madvise, start, TAPE_SIZE, MADV_NOHUGEPAGE);
    tape = (struct range){start, start + TAPE_SIZE};
    unused = tape;
    return true;
}

struct range tape_range(void) {
    return tape;
}

void *tape_take(size_t size) {
    size_t unit = size < PAGE ? CACHE_LINE : PAGE;
    size = (size + unit - 1) / unit * unit;
    if (size > unused.end - unused.start) {
        __builtin_trap(); /* the parts are of fixed sizes, so any test would show it */
    }
    if (unit == PAGE) {
        unused.end -= size;
        return (void *)unused.end;
    }
    unused.start += size;
    return (void *)(unused.start - size);
}
