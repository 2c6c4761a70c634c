#include "runtime/platform/rewind/mappings.h"

#include "runtime/platform/rewind/own_descriptors.h"
#include "runtime/platform/rewind/pages.h"
#include "runtime/platform/rewind/regions.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

enum {
    MOST_MADE = 128,
    MOST_RESERVES = 256,
    /* Of the ranges whose contents are looked at. */
    LARGEST_RANGE = 1024 * PAGE,
    USUAL_FLAGS = MAP_PRIVATE | MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED | MAP_FIXED_NOREPLACE |
                  MAP_NORESERVE | MAP_POPULATE | MAP_STACK | MAP_DENYWRITE
};

/* In an entry of /proc/self/pagemap. */
#define PRESENT_OR_SWAPPED (UINT64_C(3) << 62)

/* Addresses that an allocator has set aside, with no access and no contents. */
struct reserve {
    struct range range;
    bool is_mapped_over;
};

static struct mappings {
    uintptr_t first_break; /* 0 unless the case has asked to move it */
    size_t made_count;
    size_t reserve_count;
    struct reserve *reserves;
    uint64_t *page_entries;
    struct range made[MOST_MADE];
} * mappings;

void mappings_open(void) {
    mappings = tape_take(sizeof *mappings);
    mappings->reserves = tape_take(MOST_RESERVES * sizeof *mappings->reserves);
    mappings->page_entries = tape_take(LARGEST_RANGE / PAGE * sizeof *mappings->page_entries);
}

static struct range whole_pages(uintptr_t start, size_t size) {
    return (struct range){start, start + (size + PAGE - 1) / PAGE * PAGE};
}

static struct range range_of(const struct trap *trap) {
    return whole_pages(trap->call.arguments[0], trap->call.arguments[1]);
}

static bool is_own(struct range range) {
    return range.start < range.end && !regions_overlapping(range);
}

/* The region of private, anonymous memory that holds a range of modest size, or NULL. */
static const struct region *anonymous_region(struct range range) {
    const struct region *region = regions_holding(range);
    bool is_modest = range.start % PAGE == 0 && range.start < range.end &&
                     range.end - range.start <= LARGEST_RANGE;
    return region && is_modest && region->is_private && region->is_anonymous ? region : NULL;
}

enum ruling mappings_brk(struct trap *trap) {
    uintptr_t wanted = trap->call.arguments[0];
    if (mappings->first_break == 0) {
        mappings->first_break = (uintptr_t)RAW(brk, 0);
    }
    return wanted == 0 || wanted >= mappings->first_break ? PASSED : REFUSED;
}

static void note_made(struct range range) {
    for (size_t i = 0; i < mappings->made_count; i++) {
        if (mappings->made[i].start <= range.start && range.end <= mappings->made[i].end) {
            return;
        }
    }
    mappings->made[mappings->made_count++] = range;
}

static enum ruling make(struct trap *trap, size_t size) {
    if (mappings->made_count == MOST_MADE) {
        return REFUSED;
    }
    trap->result = machine_call(&trap->call);
    if (trap->result >= 0) {
        note_made(whole_pages((uintptr_t)trap->result, size));
    }
    return ANSWERED;
}

static bool is_blank(uintptr_t page) {
    uint64_t bits = 0;
    for (size_t i = 0; i < PAGE / sizeof bits; i++) {
        bits |= ((const uint64_t *)page)[i];
    }
    return bits == 0;
}

/* Stands in for a call whose only effect is to zero memory, as ASan does to its shadow. */
static enum ruling zero(struct trap *trap, long result) {
    struct range range = range_of(trap);
    const struct region *region = anonymous_region(range);
    if (!region || region->protection != (PROT_READ | PROT_WRITE)) {
        return REFUSED;
    }
    for (uintptr_t page = range.start; page < range.end; page += PAGE) {
        if (regions_can_read(page) && is_blank(page)) {
            continue;
        }
        if (!pages_track(page, PAGE)) {
            return REFUSED;
        }
        machine_clear((void *)page, PAGE);
    }
    trap->result = result;
    return ANSWERED;
}

/* Memory without access may still hold what a fixture has hidden there. */
static bool has_no_contents(struct range range) {
    long fd = RAW(open, (uintptr_t) "/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return false;
    }
    uint64_t *entries = mappings->page_entries;
    size_t count = (range.end - range.start) / PAGE;
    bool is_empty = RAW(pread64, fd, (uintptr_t)entries, count * sizeof *entries,
                        range.start / PAGE * sizeof *entries) == (long)(count * sizeof *entries);
    RAW(close, fd);
    for (size_t i = 0; i < count; i++) {
        is_empty &= !(entries[i] & PRESENT_OR_SWAPPED);
    }
    return is_empty;
}

static struct reserve *find_reserve(struct range range) {
    for (size_t i = 0; i < mappings->reserve_count; i++) {
        struct reserve *known = &mappings->reserves[i];
        if (known->range.start == range.start && known->range.end == range.end) {
            return known;
        }
    }
    if (mappings->reserve_count == MOST_RESERVES || !has_no_contents(range)) {
        return NULL;
    }
    mappings->reserves[mappings->reserve_count].range = range;
    return &mappings->reserves[mappings->reserve_count++];
}

static enum ruling map_over_original(struct trap *trap) {
    const uintptr_t *arguments = trap->call.arguments;
    const struct region *region = anonymous_region(range_of(trap));
    if (!region || (int)arguments[2] != (PROT_READ | PROT_WRITE) ||
        ((int)arguments[3] & ~MAP_NORESERVE) != (MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED)) {
        return REFUSED;
    }
    if (region->protection != PROT_NONE) {
        return zero(trap, (long)arguments[0]);
    }
    struct reserve *reserve = find_reserve(range_of(trap));
    if (!reserve) {
        return REFUSED;
    }
    reserve->is_mapped_over = true;
    return PASSED;
}

enum ruling mappings_map(struct trap *trap) {
    const uintptr_t *arguments = trap->call.arguments;
    int flags = (int)arguments[3];
    if (flags & ~USUAL_FLAGS || !(flags & MAP_ANONYMOUS || own_may_use((int)arguments[4]))) {
        return REFUSED;
    }
    return flags & MAP_FIXED && !is_own(range_of(trap)) ? map_over_original(trap)
                                                        : make(trap, arguments[1]);
}

enum ruling mappings_remap(struct trap *trap) {
    bool is_usual = !((int)trap->call.arguments[3] & ~MREMAP_MAYMOVE);
    return is_usual && is_own(range_of(trap)) ? make(trap, trap->call.arguments[2]) : REFUSED;
}

enum ruling mappings_advise(struct trap *trap) {
    int advice = (int)trap->call.arguments[2];
    /* These two bear only on speed and on core files. */
    if (is_own(range_of(trap)) || advice == MADV_NOHUGEPAGE || advice == MADV_DONTDUMP) {
        return PASSED;
    }
    return advice == MADV_DONTNEED ? zero(trap, 0) : REFUSED;
}

enum ruling mappings_change(struct trap *trap) {
    return is_own(range_of(trap)) ? PASSED : REFUSED;
}

static bool reserve_again(struct reserve *reserve) {
    struct range range = reserve->range;
    reserve->is_mapped_over = false;
    return RAW(mmap, range.start, range.end - range.start, PROT_NONE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1) == (long)range.start;
}

bool mappings_undo(void) {
    uintptr_t first_break = mappings->first_break;
    bool is_undone = first_break == 0 || RAW(brk, first_break) == (long)first_break;
    mappings->first_break = 0;
    while (mappings->made_count > 0) {
        struct range range = mappings->made[--mappings->made_count];
        is_undone &= RAW(munmap, range.start, range.end - range.start) == 0;
    }
    for (size_t i = 0; i < mappings->reserve_count; i++) {
        is_undone &= !mappings->reserves[i].is_mapped_over || reserve_again(&mappings->reserves[i]);
    }
    return is_undone;
}
