/* ASSERT_REALTIME, of <tine/audio.h>. */
#include "runtime/assert/site.h"
#include "runtime/case/journal.h"
#include "runtime/case/run_options.h"
#include "runtime/platform/hazards.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <tine.h>
#include <tine/internal/realtime.h>

/* The outermost statement, and a copy of its site: one that is left by longjmp() has no frame. */
static const tine_site *watched;
static tine_site watched_site;
static _Thread_local bool has_failed __attribute__((tls_model("initial-exec")));

/* The message is written now, since only here is the backtrace at hand. */
static void report(const struct hazard *hazard) {
    static const char *const deeds[] = {
        [HAZARD_HEAP] = "uses the heap, in ",
        [HAZARD_LOCK] = "takes a lock, in ",
        [HAZARD_SYSTEM_CALL] = "makes system call ",
    };
    char number[sizeof "-9223372036854775808"];
    snprintf(number, sizeof number, "%ld", hazard->call_number);
    struct trace trace = {.after_signal = hazard->is_in_handler};
    trace_capture(&trace);
    has_failed = true;
    struct entry entry = {
        .kind = TINE_ASSERTION, .place = site_place(watched_site), .trace = &trace};
    journal_add(&entry, "%s failed: it %s%s", site_call(watched_site), deeds[hazard->kind],
                hazard->function ? hazard->function : number);
}

void tine_realtime_begin(const tine_site *site) {
    tine_count_assertion();
    if (hazards_are_watched()) {
        return; /* by an outer one */
    }
    int saved_errno = errno;
    if (run_options.flags & RUN_VALGRIND) {
        tine_skip(*site, "real-time safety cannot be checked under valgrind");
    }
    if (hazards_watch(report) == 0) {
        watched = site;
        watched_site = *site;
        has_failed = false;
    } else if (errno == ENOTSUP) {
        tine_skip(*site, "checking real-time safety needs x86-64 and Linux 5.11");
    } else {
        site_misuse(*site, "cannot watch the statement: %s", strerror(errno));
    }
    errno = saved_errno;
}

void tine_realtime_end(const tine_site *site) {
    if (watched == site) {
        hazards_unwatch();
    }
    if (has_failed && site_stops(*site)) {
        tine_stop(*site);
    }
}
