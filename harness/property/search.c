#include "harness/property/search.h"

#include "harness/collect/markers.h"
#include "harness/run/results.h"
#include "runtime/support/clock.h"
#include "runtime/support/text.h"

#include <sys/param.h>

enum {
    DEFAULT_EXAMPLES = 1000,
    /* A property that needs more tries than this for each example tests nearly nothing. */
    MOST_TRIES_EACH = 50,
    /* A property is skipped if none of this many examples is tried, and one of them skips. */
    TRIES_BEFORE_SKIP = 100,
    FIRST_WAVE = 8,
    LARGEST_WAVE = 1 << 16,
    SHARES_OF_TIME = 10
};

#define WAVE_SECONDS 0.5

/* A hang must be found, shrunk and shown within the case's time; a short limit gets a larger share,
 * so that a busy machine does not pass for one. */
static double limit_for_each(double time_limit, size_t count) {
    double share = time_limit / (double)MIN(count, SHARES_OF_TIME);
    return MAX(share, MIN(time_limit / 4, 1));
}

static void add_pins(struct search *search, const marker_list *markers) {
    for (size_t i = 0; i < markers->count; i++) {
        const struct tine_marker *marker = markers->items[i];
        for (size_t j = 0; text_equal(marker->name, "pin_example") && j < marker->argument_count;
             j++) {
            LIST_ADD(lasting, &search->codes, marker->arguments[j].value);
        }
    }
}

static void refuse(struct search *search, enum tine_finding_kind kind, const char *text) {
    search->ending = details_new();
    details_add(search->ending, kind, TINE_BODY, "", "%s", text);
}

struct search search_open(const struct settings *settings, const struct job *job,
                          const char *recalled) {
    const struct tine_case *test = &job->test->public;
    const marker_list markers = {(const struct tine_marker **)test->markers, test->marker_count};
    const struct tine_marker *count = markers_find(&markers, "examples");
    struct search search = {.wanted = settings->examples ? settings->examples : DEFAULT_EXAMPLES,
                            .seed = hash_string(settings->example_seed, test->name),
                            .time_limit = job->traits->timeout};
    search.wanted = count ? (size_t)marker_number(count) : search.wanted;
    search.limit = limit_for_each(search.time_limit, search.wanted);

    const char *only = settings->gdb && !settings->replay ? recalled : settings->replay;
    if (only) {
        LIST_ADD(lasting, &search.codes, only);
        search.wanted = 0;
    } else if (settings->gdb) {
        refuse(&search, TINE_MISUSE,
               "--gdb runs one example of a property; name it with --replay, as a failure shows");
    } else {
        add_pins(&search, &markers);
    }
    search.pins = search.codes.count;
    if (recalled && !only) {
        LIST_ADD(lasting, &search.codes, recalled);
    }
    return search;
}

void search_note_time(struct search *search, const struct attempt_end *end) {
    double seconds = clock_seconds((int64_t)end->report->elapsed_ns);
    search->ended++;
    search->seconds += seconds;
    search->slowest = MAX(search->slowest, seconds);
}

size_t search_wave_size(const struct search *search) {
    double each = search->seconds / (double)MAX(search->ended, 1);
    if (search->ended == 0) {
        return FIRST_WAVE;
    }
    return each * LARGEST_WAVE < WAVE_SECONDS ? LARGEST_WAVE : (size_t)(WAVE_SECONDS / each) + 1;
}

static bool has_stopped(const struct search *search) {
    return search->failure.details || search->ending;
}

static void count_wave(struct search *search) {
    size_t size =
        has_stopped(search) ? MIN(search->stopped_at + 1, search->fates.size) : search->fates.size;
    for (size_t i = 0; i < size; i++) {
        bool is_random = search->asked + i >= search->codes.count;
        search->tried += is_random && search->fates.bytes[i] == EXAMPLE_TRIED;
        search->too_large += search->fates.bytes[i] == EXAMPLE_TOO_LARGE;
    }
    search->asked += size;
    search->fates.size = 0;
}

static size_t count_made(const struct search *search) {
    return search->asked - MIN(search->codes.count, search->asked);
}

static bool is_out_of_time(const struct search *search) {
    return search->time_limit > 0 && search->seconds > search->time_limit;
}

static void check_skips(struct search *search) {
    if (search->skipped && search->tried == 0 && !has_stopped(search) &&
        (search->wanted == 0 || count_made(search) >= TRIES_BEFORE_SKIP ||
         is_out_of_time(search))) {
        search->ending = search->skipped;
        search->skipped = NULL;
    }
}

static void check_progress(struct search *search) {
    size_t made = count_made(search);
    if (made >= MOST_TRIES_EACH * MAX(search->wanted, FIRST_WAVE)) {
        const char *cure = search->too_large > made / 2
                               ? "They grew too large. Give the generators' recursion a limit."
                               : "Draw values that meet the condition, instead of ASSUME-ing it.";
        refuse(search, TINE_MISUSE,
               arena_format(lasting, "nearly all examples were discarded: %zu of %zu\n%s",
                            made - search->tried, made, cure));
    } else if (is_out_of_time(search)) {
        refuse(search, TINE_TIMEOUT,
               arena_format(lasting,
                            "timed out after %g s, with %zu of %zu examples tried\n"
                            "Mark it with fewer examples(n), or a longer timeout(seconds).",
                            search->time_limit, search->tried, search->wanted));
    }
}

static void add_example(struct search *search, struct wave *wave, struct buffer *question) {
    size_t number = search->asked + search->fates.size;
    question->size = 0;
    if (number < search->codes.count) {
        /* It was checked when it was read. */
        (void)choices_ask_for(question, number < search->pins ? EXAMPLE_NAMED : EXAMPLE_GIVEN,
                              search->codes.items[number]);
    } else {
        wire_put_number(question, EXAMPLE_RANDOM);
        wire_put_number(question, search->seed);
        wire_put_number(question, number - search->codes.count);
    }
    wave_add(wave, &(struct attempt){{question->bytes, question->size},
                                     search->limit,
                                     ORDER_IS_EXAMPLE | ORDER_IS_DECISIVE});
    buffer_add_char(&search->fates, EXAMPLE_TRIED);
}

bool search_ask(struct search *search, struct wave *wave) {
    count_wave(search);
    check_skips(search);
    size_t known_left = search->codes.count - MIN(search->asked, search->codes.count);
    size_t left = known_left + search->wanted - search->tried;
    if (left > 0 && !has_stopped(search)) {
        check_progress(search);
    }
    size_t size = has_stopped(search) ? 0 : MIN(left, search_wave_size(search));
    if (search->tried == 0 && count_made(search) < TRIES_BEFORE_SKIP) {
        size = MIN(size, known_left + TRIES_BEFORE_SKIP - count_made(search));
    }
    struct buffer question = {0};
    for (size_t i = 0; i < size; i++) {
        add_example(search, wave, &question);
    }
    buffer_dispose(&question);
    return size > 0;
}

/* An earlier attempt may be heard of after a later one. */
static void stop_at(struct search *search, size_t number) {
    failure_dispose(&search->failure);
    results_discard(search->ending);
    search->ending = NULL;
    search->stopped_at = number;
}

static struct details *take_details(struct attempt_end *end) {
    struct details *details = end->details;
    end->details = NULL;
    return details;
}

static const char *describe_fate(uint32_t fate) {
    if (fate == EXAMPLE_OUT_OF_RANGE) {
        return "lies outside the ranges that the property draws from";
    }
    return fate == EXAMPLE_HAS_CHOICES_LEFT ? "has more choices than the property draws"
                                            : "was discarded";
}

bool search_take(struct search *search, struct attempt_end *end) {
    if (attempt_has_failed(end)) {
        stop_at(search, end->number);
        failure_take(&search->failure, end);
        return false;
    }
    bool has_skipped = end->details && details_find(end->details, TINE_SKIP_REASON);
    if (has_skipped && !search->skipped) {
        search->skipped = take_details(end);
    }
    uint32_t fate = has_skipped ? EXAMPLE_DISCARDED : end->report->answer_number;
    if (fate != EXAMPLE_TRIED && !has_skipped && search->asked + end->number < search->pins) {
        stop_at(search, end->number);
        refuse(search, TINE_MISUSE,
               arena_format(lasting, "the example \"%s\" %s, so it was not tried",
                            search->codes.items[search->asked + end->number], describe_fate(fate)));
        return false;
    }
    if (end->details && !has_skipped && !search->warned &&
        details_find(end->details, TINE_WARNING)) {
        search->warned = take_details(end);
    }
    search->fates.bytes[end->number] = (char)MIN(fate, EXAMPLE_TOO_LARGE);
    search_note_time(search, end);
    return true;
}

struct details *search_close(struct search *search, struct details *presented) {
    struct details *details = presented ? presented : search->ending;
    if (details) {
        results_discard(search->warned);
    } else {
        details = search->warned ? search->warned : details_new();
    }
    if (!details_find(details, TINE_SKIP_REASON)) {
        size_t tried = search->tried + MIN(search->pins, search->asked);
        details->tried = MAX(tried, presented != NULL);
        details->tried_unit = "example";
    }
    results_discard(search->skipped);
    failure_dispose(&search->failure);
    buffer_dispose(&search->fates);
    return details;
}
