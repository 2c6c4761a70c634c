#include "harness/sweep/sweep.h"

#include "harness/collect/markers.h"
#include "harness/collect/sweeps.h"
#include "harness/sweep/blame.h"
#include "harness/sweep/causes.h"
#include "harness/sweep/owners.h"

#include <inttypes.h>
#include <stdlib.h>

enum sweep_state {
    SWEEP_UNSTARTED,
    SWEEP_IN_FIRST_RUN,
    SWEEP_PLANNED,
    SWEEP_IN_TRIALS
};

struct sweep {
    const struct settings *settings;
    struct sweep_scope scope;
    enum sweep_state state;
    struct details *details; /* of the first run, and then of the case */
    struct sweep_log log;
    uint32_t habits;     /* SWEEP_LOSES_MEMORY and SWEEP_LEAVES_DESCRIPTORS */
    trial_list trials;   /* of this wave */
    trial_list suspects; /* of the next: those that seem to have lost something */
    cause_list failures;
    cause_list doubts;
    size_t tried;
    size_t strayed;     /* trials that did not make the calls of the clean run */
    size_t skipped;     /* trials that expected their failure, and were not searched for leaks */
    uint32_t hung_call; /* which ended the sweep, or 0 */
};

static struct sweep_scope scope_of(const struct settings *settings, const struct job *job) {
    struct sweep_marks marks = sweep_marks_of(job->test->test);
    return (struct sweep_scope){
        .allocations = settings->fail_allocations && !marks.allocations
                           ? swept_functions(FAMILY_ALLOCATIONS, NULL)
                           : marks.allocations,
        .io = settings->fail_io && !marks.io ? swept_functions(FAMILY_IO, NULL) : marks.io,
        .expected = marks.allocations | marks.io,
        .lasting = marks.lasting,
        .test = job->test->test,
        .folder = settings->folder,
    };
}

static void *open_sweep(const struct settings *settings, const struct job *job) {
    struct sweep *sweep = memory_new(1, sizeof *sweep);
    *sweep = (struct sweep){.settings = settings, .scope = scope_of(settings, job)};
    return sweep;
}

/* The call of --fail-call, if the first run can fail it. Otherwise a clean run must show first what
 * the library is to blame for. */
static uint32_t first_failing_call(const struct sweep *sweep) {
    const struct sweep_scope *scope = &sweep->scope;
    bool expects_all = (scope->allocations | scope->io) == scope->expected;
    return expects_all || sweep->settings->gdb ? (uint32_t)sweep->settings->fail_call : 0;
}

static void add_run(struct wave *wave, struct sweep_question question) {
    wave_add(wave, &(struct attempt){.question = {(const char *)&question, sizeof question},
                                     .flags = ORDER_SWEEPS});
}

static void ask(void *state, struct wave *wave) {
    struct sweep *sweep = state;
    if (sweep->suspects.count > 0) {
        sweep->trials = sweep->suspects;
        sweep->suspects = (trial_list){0};
        sweep->state = SWEEP_PLANNED;
    }
    if (sweep->state == SWEEP_UNSTARTED &&
        markers_find(&sweep->scope.test->markers, "tine_property")) {
        sweep->details = details_new();
        details_add(sweep->details, TINE_MISUSE, TINE_BODY, "",
                    "a PROPERTY cannot be swept; give fail_allocations or fail_io to a TEST");
    } else if (sweep->state == SWEEP_UNSTARTED) {
        struct sweep_question question =
            trials_question(&sweep->scope, first_failing_call(sweep), SWEPT_NONE);
        question.flags |= SWEEP_RECORDS;
        add_run(wave, question);
        sweep->state = SWEEP_IN_FIRST_RUN;
    } else if (sweep->state == SWEEP_PLANNED) {
        for (size_t i = 0; i < sweep->trials.count; i++) {
            sweep->trials.items[i].question.flags |= sweep->habits;
            add_run(wave, sweep->trials.items[i].question);
        }
        sweep->state = SWEEP_IN_TRIALS;
    }
}

PRINTF_LIKE(3, 4)
static void say(struct sweep *sweep, enum tine_finding_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    details_add(sweep->details, kind, TINE_BODY, kind == TINE_WARNING ? "sweep" : "", "%s",
                arena_vformat(&sweep->log.arena, format, arguments));
    va_end(arguments);
}

/* Someone who asks for one call wants to see whatever comes of it in the library. */
static cause_list *causes_for(struct sweep *sweep, const struct trial *trial,
                              struct details *details) {
    if (!(trial->question.flags & SWEEP_IS_UNEXPECTED)) {
        return &sweep->failures;
    }
    enum blame blame =
        blame_trial(details, &sweep->scope, log_backtrace(&sweep->log, trial->event));
    if (blame == BLAME_TEST) {
        return NULL;
    }
    return blame == BLAME_EITHER && !sweep->settings->fail_call ? &sweep->doubts : &sweep->failures;
}

/* Each trial that hangs costs the whole time limit, so the first ends the sweep. */
static bool take_trial(struct sweep *sweep, const struct trial *trial, struct attempt_end *end) {
    uint32_t answer = end->report->answer_number;
    if (answer & (SWEEP_LOSES_MEMORY | SWEEP_LEAVES_DESCRIPTORS) &&
        !(trial->question.flags & SWEEP_WATCHES_RETURN)) {
        LIST_ADD(&sweep->log.arena, &sweep->suspects, *trial);
        sweep->suspects.items[sweep->suspects.count - 1].question.flags |= SWEEP_WATCHES_RETURN;
        return true;
    }
    sweep->tried += (answer & SWEEP_FAILED_A_CALL) != 0;
    sweep->strayed += !(answer & SWEEP_FAILED_A_CALL) || answer & SWEEP_TOOK_ANOTHER_PATH;
    if (!end->details || !details_first_failure(end->details)) {
        sweep->skipped += end->details && details_find(end->details, TINE_SKIP_REASON) &&
                          !(trial->question.flags & SWEEP_IS_UNEXPECTED);
        return true;
    }
    bool has_hung = details_find(end->details, TINE_TIMEOUT) != NULL;
    cause_list *causes = causes_for(sweep, trial, end->details);
    if (causes) {
        causes_add(causes, &sweep->log, &sweep->scope, trial, &end->details);
    }
    sweep->hung_call = has_hung ? trial->event->call : sweep->hung_call;
    return !has_hung;
}

static void plan_trials(struct sweep *sweep) {
    const struct settings *settings = sweep->settings;
    size_t calls = sweep->log.calls;
    sweep->scope.test = owners_locate(sweep->scope.test, &sweep->log, sweep->scope.folder);
    sweep->trials = trials_plan(&sweep->log, &sweep->scope, (uint32_t)settings->fail_call);
    if (!(sweep->scope.allocations | sweep->scope.io)) {
        say(sweep, TINE_MISUSE,
            "--fail-call needs the marker fail_allocations or fail_io, or the option of that name");
    } else if (settings->fail_call && sweep->trials.count == 0) {
        say(sweep, TINE_MISUSE, "--fail-call %d names no call to try; the body made %zu",
            settings->fail_call, calls);
    } else if (calls == 0 && sweep->scope.expected) {
        say(sweep, TINE_MISUSE,
            "made no call that could be failed, so the sweep proved nothing\n"
            "The compiler may have removed the calls: build with -O0 or -fno-builtin. Calls by "
            "fixtures, inside libc, and to stdout and stderr do not count.");
    } else if (settings->gdb) {
        say(sweep, TINE_WARNING, "under --gdb only the clean run is made; add --fail-call N");
    } else {
        sweep->state = SWEEP_PLANNED;
    }
}

static void take_first_run(struct sweep *sweep, struct attempt_end *end) {
    uint32_t answer = end->report->answer_number;
    bool is_whole = log_read(&sweep->log, end->report->answer) && !(answer & SWEEP_RECORD_IS_CUT);
    if (answer & SWEEP_FAILED_A_CALL && is_whole && sweep->log.events.count == 1) {
        sweep->details = details_new();
        sweep->trials = trials_plan(&sweep->log, &sweep->scope, first_failing_call(sweep));
        if (sweep->trials.count == 1) {
            take_trial(sweep, sweep->trials.items, end);
            return;
        }
        details_free(sweep->details);
    }
    sweep->details = end->details ? end->details : details_new();
    end->details = NULL;
    sweep->habits = answer & (SWEEP_LOSES_MEMORY | SWEEP_LEAVES_DESCRIPTORS);
    if (details_first_failure(sweep->details) || details_find(sweep->details, TINE_SKIP_REASON)) {
        return;
    }
    if (is_whole) {
        plan_trials(sweep);
    } else {
        say(sweep, TINE_MISUSE,
            "its calls come from too many places to be swept; give it a smaller input");
    }
}

static bool take(void *state, struct attempt_end *end) {
    struct sweep *sweep = state;
    if (sweep->state == SWEEP_IN_FIRST_RUN) {
        take_first_run(sweep, end);
        return true;
    }
    return take_trial(sweep, &sweep->trials.items[end->number], end);
}

static void tell_of_gaps(struct sweep *sweep) {
    if (sweep->hung_call) {
        /* If the hang is not the library's, nothing has failed, but neither has the case passed. */
        say(sweep, sweep->failures.count > 0 ? TINE_WARNING : TINE_SKIP_REASON,
            "the sweep ended at call %" PRIu32 " of %zu, whose run timed out", sweep->hung_call,
            sweep->log.calls);
    } else if (sweep->log.calls > MOST_SWEPT_CALLS && !sweep->settings->fail_call) {
        say(sweep, TINE_WARNING,
            "it makes %zu calls, so those past the limit of %d were sampled by call site",
            sweep->log.calls, MOST_SWEPT_CALLS);
    }
    if (sweep->skipped > 0 && sweep->failures.count == 0) {
        say(sweep, TINE_SKIP_REASON,
            "SKIP ended %zu of its runs before their search for leaks; return instead",
            sweep->skipped);
    }
    if (sweep->strayed > 0) {
        say(sweep, TINE_WARNING,
            "its calls differ from run to run, so some may not have been tried, and --fail-call "
            "may not name the same one twice");
    }
}

/* What the clean run printed and wrote would be taken for a failed trial's. */
static void forget_clean_run(struct details *details) {
    details->out = (struct tine_text){"", 0};
    details->err = details->out;
    details->tmp_path = "";
}

static struct details *close_sweep(void *state) {
    struct sweep *sweep = state;
    struct details *details = sweep->details;
    if (sweep->failures.count > 0) {
        forget_clean_run(details);
    }
    if (sweep->state == SWEEP_IN_TRIALS || sweep->tried > 0) {
        details->tried = sweep->tried;
        details->tried_unit = "call";
        tell_of_gaps(sweep);
    }
    causes_report(details, sweep->failures, &sweep->log, &sweep->scope);
    causes_warn(details, sweep->doubts);
    arena_dispose(&sweep->log.arena);
    free(sweep);
    return details;
}

const struct driver sweep_driver = {
    .open = open_sweep, .ask = ask, .take = take, .close = close_sweep};
