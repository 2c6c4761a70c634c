#include "plugins/audio/signal/mpeg.h"

#include <string.h>
#include <sys/stat.h>

enum {
    HEAD_SIZE = 2048,
    TAG_HEADER_SIZE = 10,
    END_TAG_SIZE = 128,
    HAS_FRAMES = 1,
    HAS_BYTES = 2,
    BIT_RATE_RANGE = 64 /* more than the highest over the lowest */
};

/* What lies beyond the end of the file reads as zeros. */
static void read_at(FILE *file, long offset, unsigned char *bytes, size_t size) {
    size_t got = fseek(file, offset, SEEK_SET) == 0 ? fread(bytes, 1, size, file) : 0;
    memset(bytes + got, 0, size - got);
}

static long big_endian(const unsigned char *bytes, int bits_in_each) {
    long number = 0;
    for (int i = 0; i < 4; i++) {
        number = number << bits_in_each | (bytes[i] & ((1 << bits_in_each) - 1));
    }
    return number;
}

static long first_frame_offset(FILE *file) {
    unsigned char header[TAG_HEADER_SIZE];
    read_at(file, 0, header, sizeof header);
    return memcmp(header, "ID3", 3) == 0 ? TAG_HEADER_SIZE + big_endian(header + 6, 7) : 0;
}

/* Each is 0 if it is not stated. */
struct stated {
    long frames;
    long end; /* the offset after the last frame */
};

static struct stated read_stated(FILE *file) {
    long start = first_frame_offset(file);
    unsigned char head[HEAD_SIZE + 12];
    read_at(file, start, head, sizeof head);
    const unsigned char *info = memmem(head, HEAD_SIZE, "Xing", 4);
    info = info ? info : memmem(head, HEAD_SIZE, "Info", 4);
    if (!info || !(info[7] & HAS_FRAMES)) {
        return (struct stated){0};
    }
    return (struct stated){big_endian(info + 8, 8),
                           info[7] & HAS_BYTES ? start + big_endian(info + 12, 8) : 0};
}

bool mpeg_states_length(FILE *file) {
    return read_stated(file).frames > 0;
}

bool mpeg_is_joined(FILE *file) {
    struct stated stated = read_stated(file);
    unsigned char rest[END_TAG_SIZE + 3];
    read_at(file, stated.end, rest, sizeof rest);
    const unsigned char *next = memcmp(rest, "TAG", 3) == 0 ? rest + END_TAG_SIZE : rest;
    bool is_frame = next[0] == 0xFF && next[1] >= 0xE0;
    return stated.frames > 0 && stated.end > 0 && (is_frame || memcmp(next, "ID3", 3) == 0);
}

/* The decoder is shown a file so long that no guess falls short, and finds its true end by reading.
 */
static sf_count_t shown_size(void *file) {
    struct stat status;
    return fstat(fileno(file), &status) == 0 ? status.st_size * BIT_RATE_RANGE : -1;
}

static sf_count_t tell(void *file) {
    return ftello(file);
}

static sf_count_t seek(sf_count_t offset, int whence, void *file) {
    bool from_end = whence == SEEK_END;
    int status =
        fseeko(file, from_end ? shown_size(file) + offset : offset, from_end ? SEEK_SET : whence);
    return status == 0 ? tell(file) : -1;
}

static sf_count_t read_bytes(void *bytes, sf_count_t count, void *file) {
    if (count == END_TAG_SIZE && tell(file) == shown_size(file) - END_TAG_SIZE) {
        memset(bytes, 0, END_TAG_SIZE); /* it looks for a tag there, and must not be refused */
        return count;
    }
    return (sf_count_t)fread(bytes, 1, (size_t)count, file);
}

SNDFILE *mpeg_open_unmeasured(FILE *file, SF_INFO *info) {
    SF_VIRTUAL_IO io = {.get_filelen = shown_size, .seek = seek, .read = read_bytes, .tell = tell};
    *info = (SF_INFO){0};
    rewind(file);
    SNDFILE *opened = sf_open_virtual(&io, SFM_READ, info, file);
    info->frames = SF_COUNT_MAX;
    return opened;
}
