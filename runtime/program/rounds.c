#include "runtime/program/rounds.h"

#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/checkers/checkers.h"
#include "runtime/host/worker.h"
#include "runtime/program/endings.h"
#include "runtime/program/exits.h"
#include "runtime/program/listing.h"
#include "runtime/program/nested.h"
#include "runtime/program/program.h"
#include "runtime/program/streams.h"
#include "runtime/program/tally.h"
#include "runtime/steps/steps.h"

/* The round that `main` is in, or was last in. */
static struct {
    const struct tine_round *round;
    uint64_t number; /* from 1 */
    size_t entry;    /* its own in the tally */
    size_t next_entry;
} now;

/* What the runner wants next: ROUND_UNDECIDED until it has said, and again once that is done. */
static struct goal goal;
static bool is_stage;

size_t tine_program_turn(void) {
    if (nested_is_running()) {
        return nested_turn();
    }
    bool is_in_case = program.state == PROGRAM_IN_ROUND && slate->tally_number > now.entry + 1;
    return is_in_case ? goal.turn : TINE_ROUND_ITSELF;
}

bool tine_program_call(enum tine_phase phase, const char *fixture, void (*function)(void *),
                       void *argument) {
    if (nested_is_running()) {
        return nested_call(phase, function, argument);
    }
    case_enter(phase, fixture ? fixture : "");
    tally_enter(phase);
    return phase == TINE_BODY ? step_call_body(function, argument) : case_call(function, argument);
}

/* A process that goes on to other cases cannot spend its exit handlers on this one. */
static void run_turn(size_t turn) {
    if (turn >= now.round->count) {
        case_misuse("the main of %s has no such case", program.shown);
    }
    tally_begin(now.entry + 1 + turn);
    now.round->run(now.round->context, turn);
    if (!worker_is_shared() && !case_has_failed()) {
        exits_run_handlers();
    }
    ending_check_return();
}

/* Returns whether it ran to its end, even if it has failed on the way. */
static bool run_fixture(enum tine_phase phase, void (*fixture)(void *)) {
    if (!fixture) {
        return true;
    }
    bool had_failed = case_has_failed();
    tally_begin(now.entry);
    tally_enter(phase);
    case_enter(phase, now.round->name);
    bool has_returned = case_call(fixture, now.round->context);
    checkers_conclude_part(has_returned);
    tally_conclude(had_failed == case_has_failed() ? TINE_FATE_NOT_RUN : TINE_FATE_FAILED, 0);
    slate->tally_number = 0;
    return has_returned;
}

/* What `main` has leaked so far is charged to it first. */
static bool set_up_round(void) {
    case_enter(TINE_SETUP, program.subject);
    checkers_conclude_part(true);
    return run_fixture(TINE_SETUP, now.round->set_up);
}

static void run_empty_round(void) {
    if (now.round->set_up && set_up_round()) {
        run_fixture(TINE_TEARDOWN, now.round->tear_down);
    }
}

static void serve_cases(void) {
    if (!now.round->is_in_process) {
        streams_hold();
    }
    for (goal = worker_serve(); goal.round == now.number; goal = worker_serve()) {
        run_turn(goal.turn);
        worker_end_turn();
    }
    streams_release();
}

static bool has_later_rounds(void) {
    return program.fingerprints.next < program.fingerprints.end;
}

/* The runner ends a round by naming no other, and asks for the next once it knows how that went. */
static void serve_round(void) {
    if (goal.round == ROUND_UNDECIDED) {
        goal = worker_serve();
    }
    if (goal.round != now.number) {
        return;
    }
    if (set_up_round()) {
        if (!case_has_failed()) {
            serve_cases();
        }
        run_fixture(TINE_TEARDOWN, now.round->tear_down);
    }
    /* Their cases would inherit the leak, so `main` is started again for them. */
    if (checkers_are_spoiled() && has_later_rounds()) {
        worker_end_turn();
    }
    if (goal.round != ROUND_NO_MORE) {
        goal = worker_serve();
    }
}

static struct goal goal_of(struct wire steps) {
    for (struct message step; wire_message(&step, &steps);) {
        if (step.type == STEP_TURN) {
            return goal_get(&step.body);
        }
    }
    return (struct goal){ROUND_UNDECIDED, 0};
}

/* An order stays in hand until the next can start, so it answers for the teardown after it. */
static bool has_order_for_round(void) {
    if (goal.round == ROUND_UNDECIDED) {
        struct goal next = goal_of(worker_next_steps());
        if (next.round == now.number && worker_go_on()) {
            goal = next;
        }
    }
    return goal.round == now.number;
}

/* A setup that did not fail was cut short by a skip. */
static void repeat_setup_outcome(void) {
    struct tine_account setup = tally_read(now.entry);
    case_enter(TINE_SETUP, now.round->name);
    if (setup.fate == TINE_FATE_NOT_RUN) {
        journal_add(&(struct entry){.kind = TINE_SKIP_REASON}, "its setup was skipped");
    } else {
        journal_add(&(struct entry){.kind = TINE_ASSERTION, .place = setup.place}, "%s",
                    setup.message);
    }
}

/* The last case is checked for leaks before `main` goes on, and is not charged with its. */
static void check_last_turn(void) {
    case_enter(TINE_BODY, "");
    checkers_conclude_part(!current.was_stopped);
    if (case_has_failed()) {
        tally_conclude(TINE_FATE_FAILED, 0);
    }
    current.was_stopped = true;
}

static void run_cases_here(void) {
    do {
        run_turn(goal.turn);
        goal.round = ROUND_UNDECIDED;
    } while (has_order_for_round());
    check_last_turn();
}

/* The order in hand has been told why. */
static void pass_over_cases(void) {
    for (goal.round = ROUND_UNDECIDED; has_order_for_round(); goal.round = ROUND_UNDECIDED) {
        repeat_setup_outcome();
    }
}

static void run_round_here(void) {
    if (!has_order_for_round()) {
        return;
    }
    bool has_returned = set_up_round();
    if (has_returned && tally_read(now.entry).fate == TINE_FATE_NOT_RUN) {
        run_cases_here();
    } else {
        pass_over_cases();
    }
    if (has_returned) {
        run_fixture(TINE_TEARDOWN, now.round->tear_down);
    }
}

static void hand_over(size_t index, size_t entry) {
    struct tine_account account = tally_read(entry);
    if (account.fate != TINE_FATE_NOT_RUN) {
        now.round->take(now.round->context, index, &account);
    }
}

static void list_round(const struct tine_round *round) {
    listing_add(round);
    const struct tine_account passed = {TINE_FATE_PASSED, TINE_BODY, {"", 0}, "", 0, 0};
    for (size_t i = 0; i < round->count; i++) {
        round->take(round->context, i, &passed);
    }
}

static void enter_round(const struct tine_round *round) {
    if (wire_number(&program.fingerprints) != listing_fingerprint(round) ||
        program.fingerprints.broken) {
        case_misuse("the main of %s has other tests now than when it was listed; it runs twice, "
                    "and must make the same tests each time",
                    program.shown);
    }
    now.round = round;
    now.number++;
    now.entry = now.next_entry;
    now.next_entry += 1 + round->count;
    program.state = PROGRAM_IN_ROUND;
}

static bool is_goal_ahead(void) {
    return goal.round != ROUND_UNDECIDED && goal.round != ROUND_NO_MORE;
}

void tine_round_run(const struct tine_round *round) {
    if (program.state == PROGRAM_IN_ROUND) {
        nested_run(round);
        return;
    }
    if (program.state != PROGRAM_IN_MAIN || !case_is_own_process()) {
        if (round->count > 0) {
            case_misuse("these tests can be started only by the process of a suite's main, with "
                        "the suite built as a shared object and given to Tine's runner");
        }
        return;
    }
    if (tine_program_is_listing()) {
        list_round(round);
        return;
    }
    enum tine_phase phase = current.phase;
    enter_round(round);
    if (round->count == 0) {
        run_empty_round();
    } else {
        (is_stage ? serve_round : run_round_here)();
        phase = is_goal_ahead() ? TINE_SETUP : TINE_TEARDOWN;
    }
    for (size_t i = 0; i < round->count; i++) {
        hand_over(i, now.entry + 1 + i);
    }
    hand_over(TINE_ROUND_ITSELF, now.entry);
    program_enter_main(phase);
}

static void require_goal_reached(void) {
    if (is_goal_ahead() || (is_stage && goal.round == ROUND_UNDECIDED)) {
        case_enter(TINE_SETUP, program.subject);
        case_misuse("the main of %s ended before it came to this test", program.shown);
    }
}

void rounds_run_main(void) {
    is_stage = current.order.flags & ORDER_RUNS_MAIN;
    if (is_stage || tine_program_is_listing()) {
        program_run_main();
        require_goal_reached();
    }
}

void rounds_run_turn(struct wire *step) {
    goal = goal_get(step);
    if (program.state == PROGRAM_IN_ROUND && goal.round == now.number) {
        streams_take_up();
        run_turn(goal.turn);
        return;
    }
    if (program.state == PROGRAM_UNSTARTED) {
        program_run_main();
    }
    require_goal_reached();
}
