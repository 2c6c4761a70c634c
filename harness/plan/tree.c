#include "harness/plan/tree.h"

#include "harness/collect/markers.h"
#include "harness/plan/resources.h"
#include "harness/plan/usage.h"

#include <sys/param.h>

/* One of a setup's fixtures or tables, with what decides its place. Earlier fields decide first. */
struct candidate {
    unsigned depth; /* of the module after whose loading it is built */
    bool is_once;
    bool is_varied;
    size_t users;
    const struct resource *resource;
    size_t mention;
    bool is_for_suite; /* no other suite can share it */
};

struct path {
    struct planner *planner;
    const struct setup *setup;
    const struct usage *usage;
    const struct host_kind *host;
    struct arena *scratch;
    LIST(struct candidate) candidates;
    resource_list resources;
    bool is_common; /* so far it has only what every suite under these providers gets */
};

/* Tables, then session fixtures, then module fixtures. */
static size_t scope_place(const struct resource *resource) {
    if (resource->table) {
        return 0;
    }
    return resource->fixture->scope == tine_scope_session ? 1 : 2;
}

static bool is_autouse(const struct fixture *fixture) {
    return markers_find(&fixture->markers, "autouse") != NULL;
}

/* What suites share goes by where it is defined, so that they agree. */
static int break_tie(const struct candidate *a, const struct candidate *b) {
    if (a->is_for_suite) {
        int order = ORDER_OF(scope_place(a->resource), scope_place(b->resource));
        return order ? order : ORDER_OF(a->mention, b->mention);
    }
    const struct fixture *left = a->resource->fixture;
    const struct fixture *right = b->resource->fixture;
    int order = ORDER_OF(is_autouse(right), is_autouse(left));
    order = order ? order : ORDER_OF(left->module->depth, right->module->depth);
    order = order ? order : origin_compare(&left->declared.origin, &right->declared.origin);
    return order ? order : strcmp(left->declared.name, right->declared.name);
}

static int compare_candidates(const void *left, const void *right) {
    const struct candidate *a = left;
    const struct candidate *b = right;
    int order = ORDER_OF(a->depth, b->depth);
    order = order ? order : ORDER_OF(b->is_once, a->is_once);
    order = order ? order : ORDER_OF(a->is_varied, b->is_varied);
    order = order ? order : ORDER_OF(b->users, a->users);
    return order ? order : break_tie(a, b);
}

static bool is_once(const struct settings *settings, const struct resource *resource) {
    return resource->fixture ? fixture_is_once(settings, resource->fixture)
                             : resource->table && settings->isolation == ISOLATE_SUITE;
}

/* A fixture is built at its home, where other suites can share it, unless its users are only some
 * of those of a fixture further in. Coming first, it would have that one built twice. */
static unsigned depth_of_fixture(const struct resource *resource, const struct users *users) {
    unsigned depth = resource->home->depth;
    for (size_t i = 0; i < users->companions.count; i++) {
        const struct users *other = users->companions.items[i];
        if (other->count > users->count && other->resource && !other->resource->is_varied) {
            depth = MAX(depth, other->resource->home->depth);
        }
    }
    return depth;
}

static struct candidate candidate_for(const struct path *path, const struct resource *resource,
                                      const struct users *users) {
    struct candidate candidate = {.depth = resource->home->depth,
                                  .is_once = is_once(path->planner->settings, resource),
                                  .is_varied = resource->is_varied,
                                  .users = users->count,
                                  .resource = resource,
                                  .mention = users->mention};
    unsigned suite_depth = path->setup->suite->depth;
    if (resource->table) {
        /* A provider's table goes further out only with a fixture that needs it there. */
        candidate.depth = suite_depth;
    } else if (!candidate.is_once) {
        candidate.depth = depth_of_fixture(resource, users);
    }
    candidate.is_for_suite = candidate.depth == suite_depth;
    return candidate;
}

static void rank_candidates(struct path *path) {
    const resource_list *resources = &path->setup->resources;
    for (size_t i = 0; i < resources->count; i++) {
        const struct users *users = usage_find(path->usage, resources->items[i]);
        if (users) {
            LIST_ADD(path->scratch, &path->candidates,
                     candidate_for(path, resources->items[i], users));
        }
    }
    LIST_SORT(&path->candidates, compare_candidates);
}

/* An overridden dependency makes two resources of one fixture, and a path can hold only one. */
static bool can_share(const struct path *path, const struct resource *resource) {
    const struct users *users = usage_find(path->usage, resource);
    if (users && users->resource && users->resource != resource) {
        return false;
    }
    for (size_t i = 0; resource->fixture && i < path->resources.count; i++) {
        if (path->resources.items[i]->fixture == resource->fixture) {
            return false;
        }
    }
    for (size_t i = 0; i < resource->needs.count; i++) {
        if (!resources_include(&path->resources, resource->needs.items[i])) {
            return false;
        }
    }
    return true;
}

static void add_once(struct path *path, const struct module *module, unsigned depth) {
    const resource_list *once = &home_of(path->planner, module, path->host)->once;
    for (size_t i = 0; i < once->count; i++) {
        if (once->items[i]->home->depth <= depth && can_share(path, once->items[i])) {
            resources_add(path->scratch, &path->resources, once->items[i]);
        }
    }
}

/* Paths must not part before a `once` fixture, or each would build it. */
static bool must_wait(const struct path *path, const struct candidate *candidate, unsigned depth) {
    const struct module *suite = path->setup->suite;
    bool is_for_all = candidate->users == suite->tests.count && !candidate->is_varied;
    return path->usage->has_own_once && depth < suite->depth && !is_for_all;
}

static void add_module(struct path *path, const struct module *module) {
    const struct module *suite = path->setup->suite;
    resources_add(path->scratch, &path->resources,
                  home_of(path->planner, module, path->host)->loading);
    if (path->is_common) {
        add_once(path, module, module->depth);
    }
    if (module->depth < path->usage->provider_once_depth) {
        return;
    }
    size_t common_count = path->resources.count;
    add_once(path, suite, module->depth);
    for (size_t i = 0; i < path->candidates.count; i++) {
        const struct candidate *candidate = &path->candidates.items[i];
        if (candidate->depth <= module->depth && !must_wait(path, candidate, module->depth)) {
            resources_add(path->scratch, &path->resources, candidate->resource);
        }
    }
    path->is_common &= path->resources.count == common_count;
}

/* Those outside a provider are loaded too, so that its fixtures are the same for every suite. */
static void add_providers(struct path *path, const struct module *provider) {
    if (provider) {
        add_providers(path, provider->outer);
        add_module(path, provider);
    }
}

static const struct stage *stage_on(struct planner *planner, const struct stage *parent,
                                    const struct resource *resource, const struct host_kind *host) {
    const uint64_t key[] = {(uintptr_t)parent, (uintptr_t)resource, host->index};
    struct stage *stage = map_find(&planner->stages_by_key, key, sizeof key);
    if (!stage) {
        stage = ARENA_NEW(lasting, struct stage);
        *stage = (struct stage){
            .index = planner->stages.count, .parent = parent, .resource = resource, .host = host};
        map_add(lasting, &planner->stages_by_key, key, sizeof key, stage);
        LIST_ADD(lasting, &planner->stages, stage);
        if (parent) {
            planner->stages.items[parent->index]->dependents++;
        }
    }
    return stage;
}

static const struct stage *stage_for(struct planner *planner, const struct setup *setup,
                                     struct arena *scratch) {
    struct path path = {.planner = planner,
                        .setup = setup,
                        .usage = usage_of(planner, setup->suite),
                        .host = host_kind_of(setup->suite),
                        .scratch = scratch,
                        .is_common = true};
    if (module_is_loaded(setup->suite)) {
        rank_candidates(&path);
        add_providers(&path, path.usage->innermost_provider);
        add_module(&path, setup->suite);
    }
    /* What is left is a program's. */
    for (size_t i = 0; i < setup->resources.count; i++) {
        resources_add(scratch, &path.resources, setup->resources.items[i]);
    }
    const struct stage *stage = stage_on(planner, NULL, NULL, path.host);
    for (size_t i = 0; i < path.resources.count; i++) {
        stage = stage_on(planner, stage, path.resources.items[i], path.host);
    }
    return stage;
}

static void note_resources(struct planner *planner, const struct setup *setup) {
    const struct usage *usage = usage_of(planner, setup->suite);
    for (size_t i = 0; i < setup->resources.count; i++) {
        const struct resource *resource = setup->resources.items[i];
        struct users *users = usage_find(usage, resource);
        if (users) {
            users->resource = resource;
        }
        if (is_once(planner->settings, resource) && !resource->is_varied) {
            struct home *home = home_of(planner, resource->home, host_kind_of(setup->suite));
            resources_add(lasting, &home->once, resource);
        }
    }
}

void tree_make(struct planner *planner) {
    for (size_t i = 0; i < planner->setups.count; i++) {
        note_resources(planner, planner->setups.items[i]);
    }
    struct arena scratch = {0};
    for (size_t i = 0; i < planner->setups.count; i++) {
        planner->setups.items[i]->stage = stage_for(planner, planner->setups.items[i], &scratch);
    }
    arena_dispose(&scratch);
}
