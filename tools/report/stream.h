/* Reads a --json file back. */
#ifndef TOOLS_REPORT_STREAM_H
#define TOOLS_REPORT_STREAM_H

#include "runtime/support/arena.h"

#include <tine/plugin.h>

enum stream_kind {
    STREAM_OF_RESULTS,
    STREAM_OF_CASES /* written under --collect-only */
};

struct stream {
    struct arena *arena; /* holds all that was read */
    enum stream_kind kind;
    const char *path;
    const char *problem; /* why the file is not the whole of one run, or NULL */
    bool has_start;
    bool has_end;
    struct tine_run run; /* what the start and end records say */
    size_t shard;        /* 1 of 1 for a run without --shard */
    size_t shard_count;
    const char *selection; /* this and the next three are "" if the file does not say */
    const char *commit;
    const char *binaries;
    const char *run_name;
    LIST(const struct tine_case *) cases;
    LIST(struct tine_result) results;
    LIST(struct tine_notice) notices;
};

/* Keeps the records that come before any problem. */
void stream_read(struct stream *stream, struct arena *arena, const char *path,
                 enum stream_kind kind);

#endif
