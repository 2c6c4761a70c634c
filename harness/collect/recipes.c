#include "harness/collect/recipes.h"

#include "harness/collect/builtins.h"
#include "harness/collect/markers.h"
#include "harness/collect/types.h"
#include "runtime/support/text.h"

enum {
    DEEPEST_FIXTURE = 1000
};

/* A test or a fixture that is asking for its arguments. */
struct asker {
    const char *name;
    const struct origin *origin;
    const struct module *module;
    const struct fixture *fixture; /* NULL for the test */
    const struct asker *asked_by;
    size_t depth;
};

struct resolving {
    struct module *suite;
    struct recipe *recipe;
    struct arena *scratch;
    struct map resolved; /* fixtures that the recipe has, to their struct use */
};

static bool resolve_arguments(use_list *out, struct resolving *resolving, const struct asker *asker,
                              const char *arguments);

static const struct fixture *find_fixture(const struct module *from, const char *name) {
    const struct fixture *fixture = NULL;
    for (; from && !fixture; from = from->outer) {
        fixture = map_get(&from->fixtures_by_name, name);
    }
    return fixture;
}

static bool check_scope(struct resolving *resolving, const struct asker *asker, const char *name,
                        enum tine_scope scope, const char *where) {
    if (!asker->fixture || asker->fixture->scope <= scope) {
        return true;
    }
    module_error(resolving->suite, asker->origin->place,
                 "%s fixture '%s' needs '%s' (%s), which has the narrower scope %s",
                 scope_name(asker->fixture->scope), asker->name, name, where, scope_name(scope));
    return false;
}

static bool check_type(struct resolving *resolving, const struct asker *asker, const char *name,
                       const struct type *defined, const char *where) {
    const char *key = origin_key(resolving->scratch, asker->origin->unit, name);
    const struct declaration *declared = map_get(&asker->module->declarations, key);
    struct declaration of_builtin = {name, *asker->origin, *defined};
    for (size_t i = 0; !declared && i < BUILTIN_COUNT; i++) {
        if (text_equal(builtin_fixtures[i].name, name)) {
            of_builtin.type = (struct type){builtin_fixtures[i].type, sizeof(void *), 0};
        }
    }
    declared = declared ? declared : &of_builtin;
    if (types_agree(&declared->type, defined)) {
        return true;
    }
    module_error(resolving->suite, declared->origin.place,
                 "fixture '%s' is declared here as `%s` (%u bytes), but defined as `%s` (%u bytes) "
                 "at %s; give both the same type, spelled alike",
                 name, declared->type.text, declared->type.size, defined->text, defined->size,
                 where);
    return false;
}

static bool check_cycle(struct resolving *resolving, const struct asker *asker,
                        const struct fixture *fixture) {
    const struct asker *earlier = asker;
    while (earlier && earlier->fixture != fixture) {
        earlier = earlier->asked_by;
    }
    if (!earlier && asker->depth < DEEPEST_FIXTURE) {
        return true;
    }
    if (!earlier) {
        module_error(resolving->suite, asker->origin->place, "fixtures nest more than %d deep",
                     DEEPEST_FIXTURE);
        return false;
    }
    const char *chain = fixture->declared.name;
    for (const struct asker *link = asker; link != earlier->asked_by; link = link->asked_by) {
        chain = arena_format(resolving->scratch, "%s (%s) -> %s", link->name,
                             place_text(link->origin->place), chain);
    }
    module_error(resolving->suite, asker->origin->place, "fixtures need each other in a cycle: %s",
                 chain);
    return false;
}

/* These say how to build the fixture itself; its other markers pass to the tests that use it. */
static void pass_markers_on(struct recipe *recipe, const struct fixture *fixture) {
    for (size_t i = 0; i < fixture->markers.count; i++) {
        const struct tine_marker *marker = fixture->markers.items[i];
        bool is_own =
            text_equal(marker->name, "autouse") || text_equal(marker->name, "once") ||
            (text_equal(marker->name, "timeout") && fixture->scope != tine_scope_function);
        if (!is_own) {
            LIST_ADD(lasting, &recipe->markers, marker);
        }
    }
}

static bool need_fixture(struct use *out, struct resolving *resolving, const struct asker *asker,
                         const struct fixture *fixture) {
    const struct use *known = map_find(&resolving->resolved, &fixture, sizeof fixture);
    if (known) {
        *out = *known;
        return true;
    }
    const struct asker next = {
        fixture->declared.name, &fixture->declared.origin, fixture->module, fixture, asker,
        asker->depth + 1};
    struct need need = {.fixture = fixture};
    if (!check_cycle(resolving, asker, fixture) ||
        !resolve_arguments(&need.arguments, resolving, &next, fixture->arguments)) {
        return false;
    }
    *out = (struct use){ARGUMENT_FIXTURE, (uint32_t)resolving->recipe->needs.count};
    LIST_ADD(lasting, &resolving->recipe->needs, need);
    pass_markers_on(resolving->recipe, fixture);
    map_add(resolving->scratch, &resolving->resolved, &fixture, sizeof fixture,
            arena_copy(resolving->scratch, out, sizeof *out));
    return true;
}

static struct use need_table(struct recipe *recipe, struct table *table) {
    uint32_t index = 0;
    while (index < recipe->tables.count && recipe->tables.items[index] != table) {
        index++;
    }
    if (index == recipe->tables.count) {
        LIST_ADD(lasting, &recipe->tables, table);
    }
    return (struct use){ARGUMENT_ROW, index};
}

static void complain_of_unknown(struct resolving *resolving, const struct asker *asker,
                                const char *name) {
    struct nearest_name nearest = {.typed = name};
    for (const struct module *module = resolving->suite; module; module = module->outer) {
        for (size_t i = 0; i < module->fixtures.count; i++) {
            if (module->fixtures.items[i] != asker->fixture) {
                nearest_name_offer(&nearest, module->fixtures.items[i]->declared.name);
            }
        }
    }
    for (size_t i = 0; i < BUILTIN_COUNT; i++) {
        nearest_name_offer(&nearest, builtin_fixtures[i].name);
    }
    module_error(
        resolving->suite, asker->origin->place,
        "'%s' needs the fixture '%s', which is not in %s, a conftest.so from its folder up "
        "to the root, or a -p plugin; the nearest name is '%s'",
        asker->name, name, resolving->suite->shown, nearest.best);
}

static bool need_builtin(struct use *out, struct resolving *resolving, const struct asker *asker,
                         const char *name) {
    for (uint32_t i = 0; i < BUILTIN_COUNT; i++) {
        if (text_equal(builtin_fixtures[i].name, name)) {
            *out = (struct use){ARGUMENT_BUILTIN, i};
            resolving->recipe->builtins |= 1U << i;
            return check_scope(resolving, asker, name, builtin_fixtures[i].scope, "built in");
        }
    }
    complain_of_unknown(resolving, asker, name);
    return false;
}

static bool resolve_name(struct use *out, struct resolving *resolving, const struct asker *asker,
                         const char *name) {
    const char *key = origin_key(resolving->scratch, asker->origin->unit, name);
    struct table *table = map_get(&asker->module->tables_by_name, key);
    if (table) {
        *out = need_table(resolving->recipe, table);
        return true;
    }
    /* A fixture that asks for its own name gets the one that it overrides. */
    bool overrides = asker->fixture && text_equal(asker->name, name);
    const struct fixture *fixture =
        find_fixture(overrides ? asker->module->outer : resolving->suite, name);
    if (!fixture) {
        return need_builtin(out, resolving, asker, name);
    }
    const struct declaration *defined = &fixture->declared;
    const char *where = arena_format(resolving->scratch, "%s:%d in %s", defined->origin.place.file,
                                     defined->origin.place.line, fixture->module->shown);
    return check_scope(resolving, asker, name, fixture->scope, where) &&
           check_type(resolving, asker, name, &defined->type, where) &&
           need_fixture(out, resolving, asker, fixture);
}

static bool resolve_arguments(use_list *out, struct resolving *resolving, const struct asker *asker,
                              const char *arguments) {
    struct span rest = span_of(arguments);
    for (struct span name; ctext_next_item(&name, &rest);) {
        struct use use;
        if (!resolve_name(&use, resolving, asker,
                          arena_copy(resolving->scratch, name.start, name.size))) {
            return false;
        }
        LIST_ADD(lasting, out, use);
    }
    return true;
}

static bool need_autouse(struct resolving *resolving, const struct asker *asker,
                         const struct module *module) {
    if (module->outer && !need_autouse(resolving, asker, module->outer)) {
        return false;
    }
    for (size_t i = 0; i < module->fixtures.count; i++) {
        const struct fixture *fixture = module->fixtures.items[i];
        struct use unused;
        if (markers_find(&fixture->markers, "autouse") &&
            !need_fixture(&unused, resolving, asker,
                          find_fixture(resolving->suite, fixture->declared.name))) {
            return false;
        }
    }
    return true;
}

static struct recipe *resolve_test(const struct test *test, struct arena *scratch) {
    struct resolving resolving = {test->suite, ARENA_NEW(lasting, struct recipe), scratch, {0}};
    const struct asker asker = {.name = test->name, .origin = &test->origin, .module = test->suite};
    if (need_autouse(&resolving, &asker, test->suite)) {
        resolve_arguments(&resolving.recipe->arguments, &resolving, &asker, test->arguments);
    }
    return resolving.recipe;
}

static bool ask_alike(const struct test *left, const struct test *right) {
    return left->origin.unit == right->origin.unit && text_equal(left->arguments, right->arguments);
}

void recipes_resolve(struct module *suite) {
    struct arena scratch = {0};
    struct map recipes = {0};
    for (size_t i = 0; i < suite->tests.count; i++) {
        struct test *test = suite->tests.items[i];
        if (i > 0 && ask_alike(suite->tests.items[i - 1], test)) {
            test->recipe = suite->tests.items[i - 1]->recipe;
            continue;
        }
        const char *key = origin_key(&scratch, test->origin.unit, test->arguments);
        void **recipe = map_slot(&scratch, &recipes, key, strlen(key));
        if (!*recipe) {
            *recipe = resolve_test(test, &scratch);
        }
        test->recipe = *recipe;
    }
    arena_dispose(&scratch);
}
