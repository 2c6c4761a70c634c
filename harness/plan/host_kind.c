#include "harness/plan/host_kind.h"

#include "harness/collect/flavour.h"

static struct map kinds;

static struct host_kind gather(const struct module *suite) {
    struct host_kind kind = {0};
    if (suite && !module_is_loaded(suite)) {
        return kind;
    }
    kind.command = suite ? suite->command : NULL;
    for (const struct module *module = suite; module; module = module->outer) {
        kind.flavour |= module->flavour;
        for (size_t i = module->preloaded.count; i-- > 0;) {
            LIST_ADD(lasting, &kind.preloaded, module->preloaded.items[i]);
        }
    }
    if (kind.command || kind.flavour & FLAVOUR_WRAPS_CALLS || flavour_has_own_heap(kind.flavour)) {
        kind.preloaded.count = 0;
    }
    /* Each worker would otherwise have to load them. */
    for (size_t i = 0; kind.command && i < suite->stand_ins.count; i++) {
        LIST_ADD(lasting, &kind.preloaded, suite->stand_ins.items[i].path);
    }
    return kind;
}

const struct host_kind *host_kind_of(const struct module *module) {
    struct host_kind wanted = gather(module);
    struct buffer key = {0};
    wire_put_number(&key, wanted.flavour);
    wire_put_number(&key, (uintptr_t)wanted.command);
    for (size_t i = 0; i < wanted.preloaded.count; i++) {
        wire_put_string(&key, wanted.preloaded.items[i]);
    }
    struct host_kind *kind = map_find(&kinds, key.bytes, key.size);
    if (!kind) {
        kind = ARENA_NEW(lasting, struct host_kind);
        *kind = wanted;
        kind->index = kinds.count;
        map_add(lasting, &kinds, key.bytes, key.size, kind);
    }
    buffer_dispose(&key);
    return kind;
}
