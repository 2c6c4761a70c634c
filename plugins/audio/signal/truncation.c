#include "plugins/audio/signal/truncation.h"

#include "plugins/audio/signal/mpeg.h"
#include "runtime/support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    LOG_SIZE = 2048, /* libsndfile's own */
    LARGEST_HEADER = 16384,
    SLOPPY_OUTER_SIZE = 9, /* some writers count the outer chunk's header, or a pad byte */
    HEAD_SIZE = 2048
};

/* A writer that cannot seek back leaves a size just under 2 or 4 GiB. */
static bool is_placeholder(long long size) {
    return (size >= 0x7E000000 && size <= 0x80000100) ||
           (size >= 0xFFFF0000 && size <= 0x100000100) || size >= 1LL << 62;
}

/* How many bytes are lacking by a line of the log such as "data : 17640 (should be 944)". */
static long long shortfall(const char *line, const char *label) {
    static const char correction[] = " (should be ";
    line += strspn(line, " ");
    if (!text_starts_with(line, label)) {
        return 0;
    }
    line += strlen(label);
    char *rest = NULL;
    long long claimed = strtoll(line + strspn(line, " :"), &rest, 10);
    if (!text_starts_with(rest, correction) || claimed < 0 || is_placeholder(claimed)) {
        return 0;
    }
    long long found = strtoll(rest + strlen(correction), NULL, 10);
    return found < 0 ? claimed : claimed - found;
}

static bool line_shows_cut(const char *line, bool log_is_full) {
    static const char *const sample_chunks[] = {"data", "SSND",      "BODY",
                                                "riff", "Data Size", "Riff size"};
    static const char *const outer_chunks[] = {"RIFF", "RIFX", "FORM"};
    static const char *const remarks[] = {
        "Seems to be a truncated file", "*** File seems to be truncated",
        "Ogg: Last page lacks an end-of-stream", "Ogg : Last page lacks an end-of-stream"};
    bool cut = false;
    for (size_t i = 0; i < COUNT_OF(sample_chunks); i++) {
        cut |= shortfall(line, sample_chunks[i]) > 0;
    }
    for (size_t i = 0; i < COUNT_OF(outer_chunks); i++) {
        cut |= log_is_full && shortfall(line, outer_chunks[i]) > SLOPPY_OUTER_SIZE;
    }
    for (size_t i = 0; i < COUNT_OF(remarks); i++) {
        cut |= text_starts_with(line, remarks[i]);
    }
    return cut;
}

/* A header that was never finished announces no samples, with all of them behind it. */
static bool hides_samples(const char *log, const char *path) {
    struct stat status;
    const char *outer = strstr(log, "\nRIFF");
    return (outer && shortfall(outer + 1, "RIFF") < -SLOPPY_OUTER_SIZE) ||
           strstr(log, "*** Unknown chunk marker") ||
           (stat(path, &status) == 0 && status.st_size > LARGEST_HEADER);
}

/* Up to HEAD_SIZE bytes, with a NUL after them. */
static void read_head(char head[HEAD_SIZE + 1], const char *path) {
    size_t size = 0;
    FILE *file = fopen(path, "rbe");
    if (file) {
        size = fread(head, 1, HEAD_SIZE, file);
        fclose(file);
    }
    head[size] = '\0';
}

static long long number_after_last(const char *text, const char *label) {
    long long number = 0;
    while ((text = strstr(text, label))) {
        text += strlen(label);
        number = strtoll(text + strspn(text, " :"), NULL, 10);
    }
    return number;
}

/* In these formats libsndfile ignores the header's count of frames. */
static long long ignored_frame_count(const SF_INFO *info, const char *log, const char *path) {
    char head[HEAD_SIZE + 1];
    switch (info->format & SF_FORMAT_TYPEMASK) {
    case SF_FORMAT_AVR:
    case SF_FORMAT_MPC2K:
        return number_after_last(log, "  Frames");
    case SF_FORMAT_MAT5:
        return number_after_last(log, "Cols");
    case SF_FORMAT_NIST:
        read_head(head, path);
        return number_after_last(head, "sample_count -i");
    default:
        return 0;
    }
}

bool truncation_shows(SNDFILE *file, const SF_INFO *info, const char *path) {
    char log[LOG_SIZE] = "";
    sf_command(file, SFC_GET_LOG_INFO, log, sizeof log);
    bool is_ogg = (info->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG;
    if ((is_ogg && info->frames == SF_COUNT_MAX) ||
        (info->frames == 0 && hides_samples(log, path)) ||
        ignored_frame_count(info, log, path) > info->frames) {
        return true;
    }
    bool is_full = strlen(log) >= LOG_SIZE - 2;
    char *rest = log;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        if (line_shows_cut(line, is_full)) {
            return true;
        }
    }
    return false;
}

/* Each stream begins with a page that says so. */
static bool ogg_is_joined(FILE *file) {
    enum {
        HEADER_SIZE = 27,
        BEGINS_STREAM = 2
    };
    int streams = 0;
    unsigned char header[HEADER_SIZE];
    rewind(file);
    while (fread(header, sizeof header, 1, file) == 1 && memcmp(header, "OggS", 4) == 0) {
        streams += (header[5] & BEGINS_STREAM) != 0;
        long size = 0;
        for (int segment = 0; segment < header[HEADER_SIZE - 1]; segment++) {
            size += (unsigned char)getc(file);
        }
        if (fseek(file, size, SEEK_CUR) != 0) {
            break;
        }
    }
    return streams > 1;
}

bool truncation_by_joining(const SF_INFO *info, FILE *file) {
    int type = info->format & SF_FORMAT_TYPEMASK;
    return (type == SF_FORMAT_MPEG && mpeg_is_joined(file)) ||
           (type == SF_FORMAT_OGG && ogg_is_joined(file));
}
