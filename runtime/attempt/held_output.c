#include "runtime/attempt/held_output.h"

#include "runtime/attempt/inherited_files.h"
#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/run_options.h"
#include "runtime/case/scope.h"
#include "runtime/platform/rehearsal.h"
#include "runtime/platform/streams.h"
#include "runtime/support/arena.h"

#include <unistd.h>

enum {
    LONGEST_SECONDS = 2
};

/* A fixture whose teardown may write. */
struct writer {
    const char *name;
    pid_t stage;
    struct buffer clean_ups;
    struct rehearsal rehearsal;
    struct rehearsed expected;
};

static struct arena memory;
static LIST(struct writer) writers;

static void clean_up(const void *context, size_t index) {
    const struct clean_up *clean_ups = context;
    clean_ups[index].release(clean_ups[index].value);
    streams_flush();
}

/* A fixture may also put a buffer of its own in front of a file that an earlier one opened. */
bool held_output_note(void) {
    struct outputs outputs = inherited_files_outputs();
    if (outputs.count == 0) {
        return true;
    }
    struct writer writer = {arena_string(&memory, current.order.name), getpid(),
                            .clean_ups = scope_list_users_clean_ups()};
    writer.rehearsal = (struct rehearsal){
        .outputs = (int *)arena_copy(&memory, (const char *)outputs.descriptors,
                                     outputs.count * sizeof(int)),
        .output_count = outputs.count,
        .step = clean_up,
        .context = writer.clean_ups.bytes,
        .step_count = writer.clean_ups.size / sizeof(struct clean_up),
        .seconds = run_options.flags & RUN_VALGRIND ? 10 * LONGEST_SECONDS : LONGEST_SECONDS,
    };
    if (writer.clean_ups.size == 0) {
        return true;
    }
    bool has_ended = rehearse(&writer.expected, &writer.rehearsal) &&
                     writer.expected.ending != REHEARSAL_GIVEN_UP;
    if (has_ended && (outputs.has_new || writer.expected.size > 0)) {
        LIST_ADD(&memory, &writers, writer);
    } else {
        buffer_dispose(&writer.clean_ups);
    }
    return has_ended || !outputs.has_new;
}

/* A case is free to spoil its copy of a fixture, and then a teardown that ends otherwise tells
 * nothing. */
static void check(struct writer *writer) {
    struct rehearsed now;
    streams_flush();
    if (!rehearse(&now, &writer->rehearsal)) {
        case_enter(TINE_TEARDOWN, writer->name);
        journal_add(&(struct entry){.kind = TINE_MISUSE},
                    "cannot tell whether output for a file of '%s' is still in memory\n"
                    "For that Tine must open files and fork after the case, so the case must put "
                    "back any limit on those.",
                    writer->name);
        return;
    }
    if (now.ending == writer->expected.ending && now.hash != writer->expected.hash) {
        case_enter(TINE_TEARDOWN, writer->name);
        journal_add(&(struct entry){.kind = TINE_MISUSE},
                    "output for a file of '%s' is still in memory, and would be lost\n"
                    "Each case has a copy of a wide fixture's memory, such as a library's buffer, "
                    "and the fixture's teardown does not see it. Open and close the file in a "
                    "function fixture, for appending; or have the teardown write nothing that "
                    "cases change, such as a count.",
                    writer->name);
    }
    writer->expected = now; /* for a next case in this process */
}

void held_output_check(void) {
    for (size_t i = 0; i < writers.count && !case_has_failed(); i++) {
        if (writers.items[i].stage != getpid()) {
            check(&writers.items[i]);
        }
    }
}
