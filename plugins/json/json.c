/* --json: one event a line, written as the run goes. */
#include "plugins/json/records.h"
#include "plugins/report/machine.h"
#include "runtime/support/files.h"
#include "runtime/support/map.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    FULL = 1 << 16
};

/* They stay open, since the run may be finished again. */
static struct output {
    const char *option;
    int fd;
} outputs[] = {{"json", -1}, {"json-copy", -1}};

static struct buffer pending;
static struct shard_identity identity;
static bool has_started;

/* Does the step for each output that the options name. A step returns 0, or -1 with errno set. */
static int for_outputs(const struct tine_run *run,
                       int (*step)(struct output *output, const char *path)) {
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        const char *path = run->option(outputs[i].option);
        if (path && step(&outputs[i], path) != 0) {
            return run->fail("cannot write %s: %s", path, strerror(errno));
        }
    }
    return 0;
}

static int open_output(struct output *output, const char *path) {
    if (output->fd < 0) {
        output->fd = file_create(path);
    }
    return output->fd < 0 ? -1 : 0;
}

static int write_pending(struct output *output, const char *path) {
    (void)path;
    return file_write_all(output->fd, pending.bytes, pending.size);
}

/* Some file systems tell of a failed write only when a descriptor is closed. */
static int confirm_writes(struct output *output, const char *path) {
    (void)path;
    int copy = dup(output->fd);
    return copy < 0 ? -1 : close(copy);
}

static int flush(const struct tine_run *run) {
    if (!has_started) {
        return 0;
    }
    int status = for_outputs(run, write_pending);
    pending.size = 0;
    return status;
}

static int flush_if_full(const struct tine_run *run) {
    return pending.size >= FULL ? flush(run) : 0;
}

static int on_configure(struct tine_run *run) {
    const char *path = run->option("json");
    if (path ? !*path : !run->option("json-copy")) {
        return run->fail("--json needs the name of a file");
    }
    run->keep_output = true;
    /* An earlier run's file must not stand in for a shard that dies before its first case. If it
     * cannot be opened, `start` says so. */
    if (path && run->option("shard")) {
        (void)open_output(&outputs[0], path);
    }
    return 0;
}

/* The one hook that sees the cases of all shards. */
// NOLINTNEXTLINE(readability-non-const-parameter): the type is the hook's
static void on_estimate(const struct tine_run *run, double *seconds) {
    (void)seconds;
    uint64_t digest = 0;
    for (size_t i = 0; i < run->case_count; i++) {
        digest += hash_string(0, run->cases[i]->id);
    }
    snprintf(identity.selection, sizeof identity.selection, "%016" PRIx64, digest);
    identity.revision = machine_revision(run->root);
    identity.run = machine_run_name();
}

static int on_start(const struct tine_run *run) {
    if (for_outputs(run, open_output) != 0) {
        return -1;
    }
    has_started = true;
    struct buffer early_notices = pending;
    pending = (struct buffer){0};
    records_add_start(&pending, run, &identity);
    buffer_add(&pending, early_notices.bytes, early_notices.size);
    buffer_dispose(&early_notices);

    size_t listed = run->option("collect-only") ? run->case_count : 0;
    for (size_t i = 0; i < listed; i++) {
        records_add_case(&pending, run->cases[i]);
        if (flush_if_full(run) != 0) {
            return -1;
        }
    }
    return flush(run);
}

static int on_result(const struct tine_run *run, const struct tine_result *result) {
    records_add_result(&pending, result);
    return flush_if_full(run);
}

static int on_notice(const struct tine_run *run, const struct tine_notice *notice) {
    records_add_notice(&pending, notice);
    return flush_if_full(run);
}

static int on_finish(const struct tine_run *run) {
    records_add_end(&pending, run);
    return flush(run) == 0 ? for_outputs(run, confirm_writes) : -1;
}

const struct tine_plugin tine_plugin = {
    .version = TINE_PLUGIN_VERSION,
    .name = "json",
    .is_report = true,
    .can_finish_again = true,
    .configure = on_configure,
    .start = on_start,
    .result = on_result,
    .notice = on_notice,
    .idle = flush,
    .finish = on_finish,
    .estimate = on_estimate,
};
