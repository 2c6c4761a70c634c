/* RUN_PROGRAM and ASSERT_EXIT_STATUS. */
#include "runtime/assert/printed.h"
#include "runtime/assert/site.h"
#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/scope.h"
#include "runtime/files/files.h"
#include "runtime/process/spawn.h"
#include "runtime/support/clock.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>
#include <tine.h>
#include <unistd.h>

enum {
    /* A failed case shows this many of its programs, the latest first. */
    MOST_SHOWN = 5,
    LONGEST_COMMAND = 2 << 10,
    LONGEST_TIMEOUT = 1000000000
};

struct run {
    struct tine_process public;
    tine_site site;
    const char *command;
    int status;
    bool is_shown;
};

static size_t shown_runs;

static void describe(struct draft *draft, struct run *run) {
    const struct tine_process *process = &run->public;
    draft_add(draft, "\n  $ %.*s", LONGEST_COMMAND, run->command);
    draft_add_block(draft, "stdout", (struct span){process->out, process->out_size});
    draft_add_block(draft, "stderr", (struct span){process->err, process->err_size});
    run->is_shown = true;
}

static void show_if_failed(void *context) {
    struct run *run = context;
    if (case_has_failed() && !run->is_shown && shown_runs++ < MOST_SHOWN) {
        struct draft draft;
        draft_begin(&draft);
        child_describe_end(&draft, run->status);
        describe(&draft, run);
        journal_add(&(struct entry){.kind = TINE_NOTE_TEXT, .place = site_place(run->site)},
                    "a program %s", draft.text);
    }
}

static struct run *keep_run(tine_site site, const char *command, struct child *child) {
    struct span out = files_keep(&child->output[STDOUT_FILENO]);
    struct span err = files_keep(&child->output[STDERR_FILENO]);
    printed_note(out);
    printed_note(err);
    bool has_exited = WIFEXITED(child->status);
    struct run *run = scope_alloc(sizeof *run);
    *run = (struct run){
        .public = {has_exited ? WEXITSTATUS(child->status) : -1,
                   has_exited ? 0 : WTERMSIG(child->status), out.start, err.start, out.size,
                   err.size},
        .site = site,
        .command = command,
        .status = child->status,
    };
    shown_runs = 0;
    tine_defer(show_if_failed, run);
    return run;
}

static _Noreturn void report_timeout(struct run *run, double timeout) {
    struct draft draft;
    draft_begin(&draft);
    describe(&draft, run);
    journal_add(&(struct entry){.kind = TINE_TIMEOUT, .place = site_place(run->site)},
                "a program timed out after %g s, and was killed%s", timeout, draft.text);
    tine_stop(run->site);
}

static void check_call(tine_site site, const char *const *argv,
                       const struct tine_program_options *options) {
    if (!argv || !argv[0]) {
        site_misuse(site, "there is no program's name");
    }
    if (!(options->timeout >= 0 && options->timeout <= LONGEST_TIMEOUT)) {
        site_misuse(site, "%g is not a timeout in seconds", options->timeout);
    }
    if (options->folder && access(options->folder, X_OK) != 0) {
        site_misuse(site, "cannot enter %s: %s", options->folder, strerror(errno));
    }
}

static struct span input_of(const struct tine_program_options *options) {
    if (options->input && options->input_size != SIZE_MAX) {
        return (struct span){options->input, options->input_size};
    }
    return span_of(options->input ? options->input : "");
}

const struct tine_process *tine_run_program(tine_site site, const char *const *argv,
                                            const struct tine_program_options *options) {
    check_call(site, argv, options);
    const char *command = spawn_quote(argv);
    struct child child;
    int error = child_prepare(&child, STDIN_FILENO);
    if (error || (error = spawn_program(&child, argv, options))) {
        child_close(&child);
        site_misuse(site, "cannot start %s: %s", argv[0],
                    error == ENOENT && !strchr(argv[0], '/') ? "it is not in PATH"
                                                             : strerror(error));
    }
    child.input = input_of(options);
    int64_t timeout = (int64_t)(options->timeout * (double)SECOND);
    error = child_await(&child, options->timeout > 0 ? clock_now() + timeout : 0);
    child_close(&child);

    struct run *run = keep_run(site, command, &child);
    if (error == ETIMEDOUT) {
        report_timeout(run, options->timeout);
    }
    if (error) {
        site_misuse(site, "cannot follow %s: %s", argv[0], child_trouble(error));
    }
    return &run->public;
}

static __attribute__((noinline)) int explain(tine_site site, struct run *run, int status) {
    struct draft draft;
    draft_begin(&draft);
    child_describe_end(&draft, run->status);
    draft_add(&draft, "; it should have exited with status %d", status);
    describe(&draft, run);
    return tine_check(site, false, "it %s", draft.text);
}

int tine_exit_status(tine_site site, const struct tine_process *process, int status) {
    tine_count_assertion();
    return (process->signal == 0 && process->status == status) ||
           explain(site, (struct run *)process, status);
}
