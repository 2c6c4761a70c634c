#include "harness/plan/usage.h"

#include "harness/collect/cases.h"
#include "harness/collect/markers.h"

#include <stdlib.h>
#include <sys/param.h>

bool fixture_is_once(const struct settings *settings, const struct fixture *fixture) {
    return fixture->scope != tine_scope_function &&
           (settings->isolation == ISOLATE_SUITE || markers_find(&fixture->markers, "once"));
}

static struct users *users_of(const struct usage *usage, const struct declaration *declared) {
    return map_find(&usage->users_by_declaration, &declared, sizeof declared);
}

static void add_users(struct usage *usage, const struct declaration *declared,
                      const struct recipe *recipe, double timeout) {
    struct map *map = &usage->users_by_declaration;
    struct users *users = users_of(usage, declared);
    if (!users) {
        users = ARENA_NEW(lasting, struct users);
        users->mention = map->count;
        map_add(lasting, map, &declared, sizeof declared, users);
    }
    users->count++;
    users->latest_recipe = recipe;
    users->timeout = MAX(users->timeout, timeout);
}

static void count_users(struct usage *usage, const struct settings *settings,
                        const struct test *test) {
    const struct recipe *recipe = test->recipe;
    marker_list markers = cases_markers(test);
    double timeout = traits_timeout(settings, &markers);
    for (size_t i = 0; i < recipe->tables.count; i++) {
        add_users(usage, &recipe->tables.items[i]->declared, recipe, timeout);
    }
    for (size_t i = 0; i < recipe->needs.count; i++) {
        const struct fixture *fixture = recipe->needs.items[i].fixture;
        const struct module *innermost = usage->innermost_provider;
        add_users(usage, &fixture->declared, recipe, timeout);
        if (fixture->module != test->suite &&
            (!innermost || fixture->module->depth > innermost->depth)) {
            usage->innermost_provider = fixture->module;
        }
    }
}

static void narrow_companions(struct users *users, const struct usage *usage,
                              const struct recipe *recipe) {
    for (size_t i = 0; users->count == 1 && i < recipe->needs.count; i++) {
        LIST_ADD(lasting, &users->companions,
                 users_of(usage, &recipe->needs.items[i].fixture->declared));
    }
    size_t kept = 0;
    for (size_t i = 0; i < users->companions.count; i++) {
        if (users->companions.items[i]->latest_recipe == recipe) {
            users->companions.items[kept++] = users->companions.items[i];
        }
    }
    users->companions.count = kept;
}

static void note_companions(const struct usage *usage, const struct test *test) {
    for (size_t i = 0; i < test->recipe->needs.count; i++) {
        const struct fixture *fixture = test->recipe->needs.items[i].fixture;
        if (fixture->scope == tine_scope_session && fixture->module != test->suite) {
            narrow_companions(users_of(usage, &fixture->declared), usage, test->recipe);
        }
    }
}

/* `earlier` has the depths of the needs before this one. */
static unsigned home_depth(const struct test *test, const struct need *need,
                           const unsigned *earlier) {
    bool is_session = need->fixture->scope == tine_scope_session;
    unsigned depth = is_session ? need->fixture->module->depth : test->suite->depth;
    for (size_t i = 0; i < need->arguments.count; i++) {
        if (need->arguments.items[i].kind == ARGUMENT_FIXTURE) {
            depth = MAX(depth, earlier[need->arguments.items[i].index]);
        }
    }
    return depth;
}

static void note_once(struct usage *usage, const struct settings *settings,
                      const struct test *test) {
    const struct recipe *recipe = test->recipe;
    unsigned *depths = memory_new(recipe->needs.count + 1, sizeof *depths);
    for (size_t i = 0; i < recipe->needs.count; i++) {
        depths[i] = home_depth(test, &recipe->needs.items[i], depths);
        if (!fixture_is_once(settings, recipe->needs.items[i].fixture)) {
            continue;
        }
        if (depths[i] == test->suite->depth) {
            usage->has_own_once = true;
        } else {
            usage->provider_once_depth = MAX(usage->provider_once_depth, depths[i]);
        }
    }
    free(depths);
}

static double find_time_to_load(const struct settings *settings, const struct module *suite) {
    double enough = traits_default_timeout(settings);
    double longest = 0;
    for (size_t i = 0; i < suite->tests.count && longest < enough; i++) {
        marker_list markers = cases_markers(suite->tests.items[i]);
        longest = MAX(longest, traits_timeout(settings, &markers));
    }
    return MIN(longest, enough);
}

struct usage *usage_of(struct planner *planner, const struct module *suite) {
    struct usage *usage = map_find(&planner->usage_by_suite, &suite, sizeof suite);
    if (usage) {
        return usage;
    }
    usage = ARENA_NEW(lasting, struct usage);
    map_add(lasting, &planner->usage_by_suite, &suite, sizeof suite, usage);
    usage->time_to_load = find_time_to_load(planner->settings, suite);
    for (size_t i = 0; i < suite->tests.count; i++) {
        const struct test *test = suite->tests.items[i];
        if (test->recipe->needs.count == 0 && test->recipe->tables.count == 0) {
            continue;
        }
        count_users(usage, planner->settings, test);
        if (i == 0 || suite->tests.items[i - 1]->recipe != test->recipe) {
            note_companions(usage, test);
            note_once(usage, planner->settings, test);
        }
    }
    return usage;
}

struct users *usage_find(const struct usage *usage, const struct resource *resource) {
    if (!resource->fixture && !resource->table) {
        return NULL;
    }
    return users_of(usage,
                    resource->fixture ? &resource->fixture->declared : &resource->table->declared);
}
