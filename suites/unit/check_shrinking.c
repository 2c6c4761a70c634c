/* The generators and the shrinker together, in one process. This file stands in for the case that
 * the generators would run in, and for the driver. */
#include "harness/property/shrinker.h"
#include "runtime/case/answer.h"
#include "runtime/case/scope.h"
#include "suites/unit/unit.h"
#include "tools/bench/properties/problems.h"

#include <setjmp.h>
#include <stdlib.h>

enum {
    SEEDS = 5,
    MOST_EXAMPLES = 10000
};

static struct slate own_slate;
struct slate *slate = &own_slate;
struct running_case current;
static jmp_buf stop;
static struct arena scope;

void case_stop(void) {
    longjmp(stop, 1);
}

void case_misuse(const char *format, ...) {
    ck_abort_msg("%s", format);
    abort();
}

void *scope_alloc(size_t size) {
    return arena_alloc(&scope, size);
}

static bool fails(const struct problem *problem, struct tine_text question) {
    arena_dispose(&scope);
    slate_clear_answer();
    shown[0] = '\0';
    current.order.serial++;
    current.order.flags = ORDER_IS_EXAMPLE;
    current.order.question = question;
    if (setjmp(stop) != 0) {
        return false;
    }
    return !problem->holds();
}

static struct example latest_example(void) {
    return example_read((struct tine_text){slate->answer, slate->answer_size});
}

static struct example find_failure(const struct problem *problem, uint64_t seed) {
    struct buffer question = {0};
    uint64_t number = 0;
    do {
        question.size = 0;
        wire_put_number(&question, EXAMPLE_RANDOM);
        wire_put_number(&question, seed);
        wire_put_number(&question, number);
    } while (!fails(problem, (struct tine_text){question.bytes, question.size}) &&
             ++number < MOST_EXAMPLES);
    ck_assert_msg(number < MOST_EXAMPLES, "%s never failed", problem->name);
    buffer_dispose(&question);
    return latest_example();
}

static bool improves(struct example *best, const struct problem *problem,
                     struct tine_text question) {
    if (!fails(problem, question)) {
        return false;
    }
    struct example example = latest_example();
    bool is_smaller = example_is_smaller(&example, best);
    example_dispose(is_smaller ? best : &example);
    *best = is_smaller ? example : *best;
    return is_smaller;
}

static void shrink(char smallest[SHOWN_CAPACITY], const struct problem *problem, uint64_t seed) {
    struct example best = find_failure(problem, seed);
    memcpy(smallest, shown, sizeof shown);
    struct shrinker *shrinker = shrinker_open(&best);
    while (shrinker_advance(shrinker)) {
        for (size_t i = 0; i < shrinker_candidate_count(shrinker); i++) {
            if (improves(&best, problem, shrinker_candidate(shrinker, i))) {
                memcpy(smallest, shown, sizeof shown);
                shrinker_accept(shrinker, i, &best);
                break;
            }
        }
    }
    shrinker_close(shrinker);
    example_dispose(&best);
}

START_TEST(test_finds_the_smallest_example_of_a_challenge) {
    const struct problem *problem = &challenge_problems[_i];
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        char smallest[SHOWN_CAPACITY];
        shrink(smallest, problem, seed);
        ck_assert_msg(problem_is_solved(problem, smallest), "%s, seed %d: %s", problem->name,
                      (int)seed, smallest);
    }
}
END_TEST

Suite *unit_suite(void) {
    int count = 0;
    while (challenge_problems[count].name) {
        count++;
    }
    Suite *suite = suite_create("shrinking");
    TCase *cases = tcase_create("shrinking");
    tcase_set_timeout(cases, 60);
    tcase_add_loop_test(cases, test_finds_the_smallest_example_of_a_challenge, 0, count);
    suite_add_tcase(suite, cases);
    return suite;
}
