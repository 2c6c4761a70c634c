#include "harness/plan/resources.h"

#include "harness/plan/steps.h"

const struct resource *resource_new(struct planner *planner, struct resource model,
                                    struct buffer *step) {
    struct resource *resource = ARENA_NEW(lasting, struct resource);
    *resource = model;
    resource->index = planner->resources.count;
    resource->step = (struct tine_text){arena_copy(lasting, step->bytes, step->size), step->size};
    buffer_dispose(step);
    LIST_ADD(lasting, &planner->resources, resource);
    return resource;
}

static const struct resource *resource_for_loading(struct planner *planner,
                                                   const struct module *module) {
    struct buffer step = {0};
    steps_put_load(&step, module);
    struct resource model = {
        .name = module->shown, .module = module, .is_loading = true, .home = module};
    return resource_new(planner, model, &step);
}

struct home *home_of(struct planner *planner, const struct module *module,
                     const struct host_kind *host) {
    const uint64_t key[] = {(uintptr_t)module, host->index};
    struct home *home = map_find(&planner->homes_by_key, key, sizeof key);
    if (!home) {
        home = ARENA_NEW(lasting, struct home);
        *home = (struct home){
            .module = module, .host = host, .loading = resource_for_loading(planner, module)};
        map_add(lasting, &planner->homes_by_key, key, sizeof key, home);
    }
    return home;
}

const struct resource *resource_for_table(struct planner *planner, const struct table *table,
                                          const struct host_kind *host) {
    const uint64_t key[] = {(uintptr_t)table, host->index};
    const struct resource *resource = map_find(&planner->resources_by_key, key, sizeof key);
    if (!resource) {
        const struct module *module = table->module;
        struct resource model = {
            .name = table->declared.name, .module = module, .table = table, .home = module};
        LIST_ADD(lasting, &model.needs, home_of(planner, module, host)->loading);
        struct buffer step = {0};
        steps_put_table(&step, table);
        resource = resource_new(planner, model, &step);
        map_add(lasting, &planner->resources_by_key, key, sizeof key, (void *)resource);
    }
    return resource;
}

bool resources_include(const resource_list *list, const struct resource *resource) {
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i] == resource) {
            return true;
        }
    }
    return false;
}

void resources_add(struct arena *arena, resource_list *list, const struct resource *resource) {
    if (resources_include(list, resource)) {
        return;
    }
    for (size_t i = 0; i < resource->needs.count; i++) {
        resources_add(arena, list, resource->needs.items[i]);
    }
    LIST_ADD(arena, list, resource);
}

/* A setup in the making. */
struct draft {
    struct planner *planner;
    struct setup *setup;
    const struct host_kind *host;
    size_t ordinal;
};

static const struct resource *loading_of(const struct draft *draft, const struct module *module) {
    return home_of(draft->planner, module, draft->host)->loading;
}

/* Adds what one argument brings to a wide fixture: a resource, a home further in, or a row. */
static void depend(struct resource *model, struct buffer *identity, const struct draft *draft,
                   struct use use) {
    const struct recipe *recipe = draft->setup->recipe;
    const struct resource *needed = NULL;
    if (use.kind == ARGUMENT_FIXTURE) {
        needed = draft->setup->by_need[use.index];
        wire_put_number(identity, needed->index);
    } else if (use.kind == ARGUMENT_ROW) {
        const struct table *table = recipe->tables.items[use.index];
        wire_put_number(identity, recipe_row(recipe, draft->ordinal, use.index));
        model->is_varied = true;
        if (table->is_live) {
            needed = resource_for_table(draft->planner, table, draft->host);
        }
    }
    if (needed) {
        LIST_ADD(lasting, &model->needs, needed);
        model->is_varied |= needed->is_varied;
        if (needed->home->depth > model->home->depth) {
            model->home = needed->home;
        }
    }
}

/* A wide fixture is another resource only for another home, row, dependency or kind of host. */
static const struct resource *resource_for_fixture(const struct draft *draft, size_t index) {
    struct planner *planner = draft->planner;
    const struct need *need = &draft->setup->recipe->needs.items[index];
    const struct fixture *fixture = need->fixture;
    struct resource model = {
        .name = fixture->declared.name,
        .module = fixture->module,
        .fixture = fixture,
        .home = fixture->scope == tine_scope_module ? draft->setup->suite : fixture->module,
    };
    LIST_ADD(lasting, &model.needs, loading_of(draft, fixture->module));
    struct buffer identity = {0};
    wire_put_number(&identity, (uintptr_t)fixture);
    for (size_t i = 0; i < need->arguments.count; i++) {
        depend(&model, &identity, draft, need->arguments.items[i]);
    }
    wire_put_number(&identity, (uintptr_t)model.home);
    wire_put_number(&identity, draft->host->index);

    const struct resource *resource =
        map_find(&planner->resources_by_key, identity.bytes, identity.size);
    if (!resource) {
        struct buffer step = {0};
        steps_put_fixture(&step, steps_resource_key(planner->resources.count), draft->setup, index,
                          draft->ordinal);
        resource = resource_new(planner, model, &step);
        map_add(lasting, &planner->resources_by_key, identity.bytes, identity.size,
                (void *)resource);
    }
    buffer_dispose(&identity);
    return resource;
}

static struct setup *new_setup(struct planner *planner, const struct test_case *test) {
    const struct module *suite = test->test->suite;
    const struct recipe *recipe = test->test->recipe;
    struct setup *setup = ARENA_NEW(lasting, struct setup);
    *setup = (struct setup){.suite = suite, .recipe = recipe};
    setup->by_need = arena_alloc(lasting, recipe->needs.count * sizeof *setup->by_need);
    const struct draft draft = {planner, setup, host_kind_of(suite), test->ordinal};
    if (module_is_loaded(suite)) {
        resources_add(lasting, &setup->resources, loading_of(&draft, suite));
    }
    for (size_t i = 0; i < recipe->tables.count; i++) {
        if (recipe->tables.items[i]->is_live) {
            resources_add(lasting, &setup->resources,
                          resource_for_table(planner, recipe->tables.items[i], draft.host));
        }
    }
    for (size_t i = 0; i < recipe->needs.count; i++) {
        const struct fixture *fixture = recipe->needs.items[i].fixture;
        resources_add(lasting, &setup->resources, loading_of(&draft, fixture->module));
        if (fixture->scope != tine_scope_function) {
            setup->by_need[i] = resource_for_fixture(&draft, i);
            resources_add(lasting, &setup->resources, setup->by_need[i]);
        }
    }
    return setup;
}

static void put_wide_rows(struct buffer *key, const struct recipe *recipe, size_t ordinal) {
    for (size_t i = 0; recipe->tables.count > 0 && i < recipe->needs.count; i++) {
        const struct need *need = &recipe->needs.items[i];
        for (size_t j = 0; need->fixture->scope != tine_scope_function && j < need->arguments.count;
             j++) {
            if (need->arguments.items[j].kind == ARGUMENT_ROW) {
                wire_put_number(key, recipe_row(recipe, ordinal, need->arguments.items[j].index));
            }
        }
    }
}

struct setup *setup_for(struct planner *planner, const struct test_case *test) {
    if (planner->latest_unvaried && planner->latest_unvaried->recipe == test->test->recipe) {
        return planner->latest_unvaried;
    }
    struct buffer *key = &planner->setup_key;
    key->size = 0;
    buffer_add(key, &test->test->recipe, sizeof test->test->recipe);
    put_wide_rows(key, test->test->recipe, test->ordinal);
    struct setup *setup = map_find(&planner->setups_by_key, key->bytes, key->size);
    if (!setup) {
        setup = new_setup(planner, test);
        map_add(lasting, &planner->setups_by_key, key->bytes, key->size, setup);
        LIST_ADD(lasting, &planner->setups, setup);
    }
    if (key->size == sizeof test->test->recipe) {
        planner->latest_unvaried = setup;
    }
    return setup;
}
