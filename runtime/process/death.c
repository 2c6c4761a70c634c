/* ASSERT_DIES and ASSERT_EXITS. */
#include "runtime/assert/pattern.h"
#include "runtime/assert/site.h"
#include "runtime/case/case.h"
#include "runtime/case/slate.h"
#include "runtime/files/files.h"
#include "runtime/platform/process.h"
#include "runtime/platform/streams.h"
#include "runtime/process/child.h"
#include "runtime/support/memory.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <tine.h>
#include <unistd.h>

struct death {
    tine_site site;
    int wanted; /* as waitpid gives it */
    const char *regex;
    int status;
    struct span err;
    bool has_survived;
    bool was_stopped; /* by an assertion, which ends a child with a status like any other */
};

void tine_survived(char *guard) {
    (void)guard;
    case_end_child();
}

static int wanted_status(tine_site site, enum tine_death ending, int number) {
    if (ending == TINE_BY_SIGNAL && (number < 1 || number >= NSIG)) {
        site_misuse(site, "%d is not a signal", number);
    }
    if (ending == TINE_BY_EXIT && (number < 0 || number > HIGHEST_STATUS)) {
        site_misuse(site, "an exit status lies from 0 to %d; %d does not", HIGHEST_STATUS, number);
    }
    return ending == TINE_BY_SIGNAL ? W_EXITCODE(0, number) : W_EXITCODE(number, 0);
}

static void become_child(tine_site site, struct child *child, volatile bool *flag) {
    case_watch_survival(flag);
    /* An expected death should leave no core file. */
    if (process_forbid_core_file() != 0 || dup2(child->theirs[STDERR_FILENO], STDERR_FILENO) < 0 ||
        atexit(streams_forget_read_ahead) != 0) {
        site_misuse(site, "cannot set up the child: %s", strerror(errno));
    }
    child_close(child);
}

static __attribute__((noinline)) void explain(const struct death *death) {
    struct draft draft;
    draft_begin(&draft);
    if (death->was_stopped) {
        draft_add(&draft, "an assertion or SKIP inside the statement ended it");
    } else if (death->has_survived) {
        draft_add(&draft, "the statement did not end the process; it should have ");
        child_describe_end(&draft, death->wanted);
    } else if (death->status != death->wanted) {
        draft_add(&draft, "it ");
        child_describe_end(&draft, death->status);
        draft_add(&draft, "; it should have ");
        child_describe_end(&draft, death->wanted);
    } else {
        draft_add(&draft, "it ");
        child_describe_end(&draft, death->status);
        draft_add(&draft, ", but its stderr does not match \"%s\"", death->regex);
    }
    draft_add_block(&draft, "stderr", death->err);
    tine_check(death->site, false, "%s", draft.text);
}

static void judge(const struct death *death) {
    tine_count_assertion();
    if (death->was_stopped || death->has_survived || death->status != death->wanted ||
        !pattern_finds(death->site, death->regex, death->err)) {
        explain(death);
    }
}

static int fork_to_end(tine_site site, enum tine_death ending, int number, const char *regex) {
    struct death death = {
        .site = site, .wanted = wanted_status(site, ending, number), .regex = regex};
    pattern_check(site, regex);
    bool *flag = memory_map(sizeof *flag, MAP_SHARED);
    if (!flag) {
        site_misuse(site, "cannot map memory: %s", strerror(errno));
    }
    bool was_ending = atomic_load(&slate->is_ending);
    struct child child;
    int error = child_prepare(&child, STDERR_FILENO);
    if (!error) {
        /* Or the child's exit() would write what is buffered a second time. */
        streams_flush();
        child.pid = case_fork();
        if (child.pid == 0) {
            become_child(site, &child, flag);
            return 1;
        }
        error = child.pid < 0 ? errno : child_await(&child, 0);
    }
    child_close(&child);
    death.status = child.status & ~WCOREFLAG;
    death.err = files_keep(&child.output[STDERR_FILENO]);
    death.has_survived = *flag;
    munmap(flag, sizeof *flag);
    /* We no longer wait for that child, so the case need not be hurried. */
    death.was_stopped = !was_ending && atomic_exchange(&slate->is_ending, false);
    if (error) {
        site_misuse(site, "cannot follow the child: %s", child_trouble(error));
    }
    judge(&death);
    return 0;
}

int tine_fork_to_end(tine_site site, enum tine_death ending, int number, const char *regex) {
    int saved_errno = errno;
    int is_child = fork_to_end(site, ending, number, regex);
    errno = saved_errno;
    return is_child;
}
