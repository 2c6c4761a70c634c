#include "runtime/steps/overwrites.h"

#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/run_options.h"
#include "runtime/case/scope.h"
#include "runtime/platform/descriptors.h"
#include "runtime/platform/streams.h"
#include "runtime/steps/builtins.h"
#include "runtime/support/arena.h"
#include "runtime/support/files.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <tine.h>
#include <unistd.h>

#define RECORDS "written"

enum {
    TOLD = -1 /* in a record, in the place of a size */
};

struct output {
    int fd;
    const char *path;
    const char *record; /* a file that holds how far an earlier build's cases wrote */
    off_t start;        /* where this build left it */
    off_t end;          /* where its cases did */
};

static struct arena memory;
static LIST(struct output *) outputs;

static off_t read_record(const struct output *output) {
    struct buffer bytes = {0};
    off_t size = 0;
    if (file_read(&bytes, output->record, sizeof size) == 0 && bytes.size == sizeof size) {
        memcpy(&size, bytes.bytes, sizeof size);
    }
    buffer_dispose(&bytes);
    return size;
}

static void write_record(const struct output *output, off_t size) {
    builtin_tmp_folder(RECORDS);
    if (file_replace(output->record, &size, sizeof size) != 0) {
        case_misuse("cannot write %s: %s", output->record, strerror(errno));
    }
}

static void note_end(struct output *output) {
    streams_flush();
    output->end = lseek(output->fd, 0, SEEK_CUR);
}

/* A teardown that removes the file has no use for it. */
static void judge(const struct output *output) {
    off_t earlier = read_record(output);
    bool is_given_up = case_has_failed() || atomic_load(&slate->flags) & REPORT_UNSHAREABLE;
    if (earlier > output->start && !is_given_up) {
        write_record(output, TOLD);
        case_enter(PHASE_AFTER_CASE, current.subject);
        journal_add(
            &(struct entry){.kind = TINE_MISUSE},
            "it was built again, and overwrote what earlier cases had written to %s\n"
            "Open the file for appending, or in a fixture of its own that is marked `once`.",
            output->path);
    } else if (earlier != TOLD && output->end > output->start && access(output->path, F_OK) == 0) {
        write_record(output, output->end);
    }
}

static void after_teardown(void *outer_count) {
    while (outputs.count > (uintptr_t)outer_count) {
        judge(outputs.items[--outputs.count]);
    }
}

/* One file may have several descriptors, as after 2>&1. */
static bool is_watched(const char *path) {
    for (size_t i = 0; i < outputs.count; i++) {
        if (text_equal(outputs.items[i]->path, path)) {
            return true;
        }
    }
    return false;
}

static void watch(int fd, void *key) {
    struct stat status;
    bool is_runners = fd <= STDERR_FILENO && run_options.flags & RUN_NO_CAPTURE;
    if (is_runners || (fcntl(fd, F_GETFL) & (O_ACCMODE | O_APPEND)) != O_WRONLY ||
        fstat(fd, &status) != 0 || !S_ISREG(status.st_mode)) {
        return;
    }
    char path[PATH_MAX] = "";
    if (readlink(descriptor_path(fd).text, path, sizeof path - 1) < 0) {
        case_misuse("cannot tell which file descriptor %d is: %s", fd, strerror(errno));
    }
    if (is_watched(path)) {
        return;
    }
    streams_flush();
    struct output *output = ARENA_NEW(&memory, struct output);
    *output = (struct output){fd, arena_string(&memory, path),
                              arena_format(&memory, "%s/" RECORDS "/%" PRIx64, run_options.tmp_root,
                                           hash_string(*(uint64_t *)key, path)),
                              .start = lseek(fd, 0, SEEK_CUR)};
    LIST_ADD(&memory, &outputs, output);
    tine_defer(note_end, output);
}

void overwrites_expect(void) {
    tine_defer(after_teardown, (void *)outputs.count);
}

/* Each attempt of a sweep or a property is meant to start anew. */
void overwrites_watch(uint64_t key) {
    if (!(current.order.flags & (ORDER_IS_DRIVEN | ORDER_LISTS)) &&
        descriptors_visit(watch, &key) != 0) {
        case_misuse("cannot list the open files: %s", strerror(errno));
    }
}

void overwrites_watch_loaded(uint64_t key) {
    scope_defer_exit_handler(after_teardown, (void *)outputs.count);
    overwrites_watch(key);
}
