/* Each function appends one line of the --json stream. */
#ifndef PLUGINS_JSON_RECORDS_H
#define PLUGINS_JSON_RECORDS_H

#include "plugins/report/revision.h"
#include "runtime/support/buffer.h"

#include <tine/plugin.h>

/* What all the shards of one run have in common. It is empty without --shard. */
struct shard_identity {
    char selection[sizeof "0123456789abcdef"]; /* a digest of the ids in all shards */
    struct revision revision;
    const char *run; /* its name, or "" */
};

void records_add_start(struct buffer *out, const struct tine_run *run,
                       const struct shard_identity *identity);
void records_add_case(struct buffer *out, const struct tine_case *test);
void records_add_result(struct buffer *out, const struct tine_result *result);
void records_add_notice(struct buffer *out, const struct tine_notice *notice);
void records_add_end(struct buffer *out, const struct tine_run *run);

#endif
