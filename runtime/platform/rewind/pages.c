#include "runtime/platform/rewind/pages.h"

#include "runtime/platform/rewind/machine.h"
#include "runtime/platform/rewind/regions.h"
#include "runtime/support/memory.h"

#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>

enum {
    /* Past this many written pages, a fork is cheaper than putting them back. */
    MOST_PAGES = 256,
    MOST_PAGES_IF_VAST = 2048,
    SPARE_PAGES = 8
};

static struct pages {
    struct range exempt[2];
    size_t limit;
    size_t count;
    uintptr_t *addresses;
    char (*originals)[PAGE];
} * pages;

static uintptr_t page_of(uintptr_t address) {
    return address - address % PAGE;
}

static bool is_within(uintptr_t address, struct range range) {
    return range.start <= address && address < range.end;
}

static bool is_rewound(const struct region *region) {
    return region->is_private && region->protection & PROT_WRITE;
}

void pages_open(struct range gap) {
    pages = tape_take(sizeof *pages);
    pages->exempt[0] = tape_range();
    pages->exempt[1] = gap;
    pages->limit = regions_are_vast() ? MOST_PAGES_IF_VAST : MOST_PAGES;
    pages->addresses = tape_take(pages->limit * sizeof *pages->addresses);
    pages->originals = tape_take(pages->limit * PAGE);
}

static bool is_writable(uintptr_t page) {
    for (size_t i = 0; i < pages->count; i++) {
        if (pages->addresses[i] == page) {
            return true;
        }
    }
    return is_within(page, pages->exempt[0]) || is_within(page, pages->exempt[1]);
}

/* The stack's lowest page stays protected, so that the stack cannot grow unseen. */
static bool track_page(uintptr_t page, const struct region *region) {
    if (pages->count == pages->limit || (region->is_stack && page == region->range.start) ||
        !regions_can_read(page)) {
        return false;
    }
    machine_copy(pages->originals[pages->count], (const void *)page, PAGE);
    pages->addresses[pages->count++] = page;
    return RAW(mprotect, page, PAGE, region->protection) == 0;
}

bool pages_track_fault(uintptr_t address) {
    const struct region *region = regions_holding((struct range){address, address + 1});
    return region && is_rewound(region) && !is_writable(page_of(address)) &&
           track_page(page_of(address), region);
}

bool pages_track(uintptr_t address, size_t size) {
    struct range rest = {address, address + size};
    if (rest.end < rest.start) {
        return false;
    }
    for (const struct region *region; rest.start < rest.end && (region = regions_overlapping(rest));
         rest.start = region->range.end) {
        uintptr_t end = MIN(rest.end, region->range.end);
        uintptr_t page = page_of(MAX(rest.start, region->range.start));
        for (; is_rewound(region) && page < end; page += PAGE) {
            if (!is_writable(page) && !track_page(page, region)) {
                return false;
            }
        }
    }
    return true;
}

/* Protects the parts of a range that lie outside the holes. */
static bool protect_around(struct range range, int protection, const struct range *holes,
                           size_t count) {
    if (range.start >= range.end) {
        return true;
    }
    if (count == 0) {
        return RAW(mprotect, range.start, range.end - range.start, protection) == 0;
    }
    struct range below = {range.start, MIN(range.end, holes->start)};
    struct range above = {MAX(range.start, holes->end), range.end};
    return protect_around(below, protection, holes + 1, count - 1) &&
           protect_around(above, protection, holes + 1, count - 1);
}

bool pages_protect(struct range pinned) {
    pinned = (struct range){page_of(pinned.start), page_of(pinned.end + PAGE - 1)};
    if (!pages_track(pinned.start, pinned.end - pinned.start)) {
        return false;
    }
    const struct range holes[] = {pages->exempt[0], pages->exempt[1], pinned};
    for (const struct region *region = regions_begin(); region < regions_end(); region++) {
        int protection = (region->protection & ~PROT_WRITE) | PROT_READ;
        if (is_rewound(region) &&
            !protect_around(region->range, protection, holes, COUNT_OF(holes))) {
            return false;
        }
    }
    return true;
}

bool pages_unprotect(void) {
    for (const struct region *region = regions_begin(); region < regions_end(); region++) {
        struct range range = region->range;
        int protection = region->protection | (region->is_stack ? PROT_GROWSDOWN : 0);
        if (is_rewound(region) &&
            RAW(mprotect, range.start, range.end - range.start, protection) != 0) {
            return false;
        }
    }
    return true;
}

bool pages_are_nearly_full(void) {
    return pages->count > pages->limit - SPARE_PAGES;
}

void pages_restore(void) {
    for (size_t i = 0; i < pages->count; i++) {
        machine_copy((void *)pages->addresses[i], pages->originals[i], PAGE);
    }
}
