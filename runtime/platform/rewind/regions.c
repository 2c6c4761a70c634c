#include "runtime/platform/rewind/regions.h"

#include "runtime/platform/rewind/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>

enum {
    MOST_REGIONS = 4096,
    TEXT_CAPACITY = 1 << 19,
    VAST = 128 << 20
};

static struct region *regions;
static size_t count;
static size_t total_size;

static bool read_maps(char *text) {
    long fd = RAW(open, (uintptr_t) "/proc/self/maps", O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return false;
    }
    size_t size = 0;
    long got = 0;
    while ((got = RAW(read, fd, (uintptr_t)text + size, TEXT_CAPACITY - 1 - size)) > 0) {
        size += (size_t)got;
    }
    RAW(close, fd);
    return got == 0 && size < TEXT_CAPACITY - 1;
}

static uintptr_t take_hexadecimal(const char **text) {
    uintptr_t value = 0;
    for (; **text != '-' && **text != ' '; ++*text) {
        value = 16 * value + (uintptr_t)(**text <= '9' ? **text - '0' : **text - 'a' + 10);
    }
    ++*text;
    return value;
}

/* "start-end rwxp offset device inode name" */
static struct region parse(const char *line, const char *end) {
    static const char no_file[] = "00000000 00:00 0 ";
    static const char stack[] = " [stack]";
    struct region region = {0};
    region.range.start = take_hexadecimal(&line);
    region.range.end = take_hexadecimal(&line);
    region.protection = (line[0] == 'r' ? PROT_READ : 0) | (line[1] == 'w' ? PROT_WRITE : 0) |
                        (line[2] == 'x' ? PROT_EXEC : 0);
    region.is_private = line[3] == 'p';
    region.is_anonymous = memcmp(line + strlen("rwxp "), no_file, strlen(no_file)) == 0;
    region.is_stack = region.is_anonymous && memcmp(end - strlen(stack), stack, strlen(stack)) == 0;
    return region;
}

bool regions_read(void) {
    regions = tape_take(MOST_REGIONS * sizeof *regions);
    char *line = tape_take(TEXT_CAPACITY);
    if (!read_maps(line)) {
        return false;
    }
    count = 0;
    total_size = 0;
    for (char *end; *(end = strchrnul(line, '\n')); line = end + 1) {
        if (count == MOST_REGIONS) {
            return false;
        }
        regions[count] = parse(line, end);
        total_size += regions[count].range.end - regions[count].range.start;
        count++;
    }
    return true;
}

const struct region *regions_begin(void) {
    return regions;
}

const struct region *regions_end(void) {
    return regions + count;
}

const struct region *regions_overlapping(struct range range) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (regions[middle].range.end <= range.start) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < count && regions[low].range.start < range.end ? &regions[low] : NULL;
}

const struct region *regions_holding(struct range range) {
    const struct region *region = regions_overlapping(range);
    bool holds = region && range.start <= range.end && region->range.start <= range.start &&
                 range.end <= region->range.end;
    return holds ? region : NULL;
}

/* This call reads its set before it finds that it has no operation. */
bool regions_can_read(uintptr_t address) {
    return RAW(rt_sigprocmask, -1, address - address % PAGE, 0, sizeof(signal_set)) == -EINVAL;
}

bool regions_peek(void *out, uintptr_t address, size_t size) {
    const struct region *region = regions_holding((struct range){address, address + size});
    if (!region || !regions_can_read(address) || !regions_can_read(address + size - 1)) {
        return false;
    }
    machine_copy(out, (const void *)address, size);
    return true;
}

bool regions_are_vast(void) {
    return total_size > VAST;
}
