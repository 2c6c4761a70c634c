#include "runtime/case/probes.h"

#include "runtime/support/map.h"

static struct arena memory;
static struct map types_by_probe;

void probes_read(const struct module *module, struct wire *step) {
    type_list types = types_get(&memory, step);
    for (uint64_t left = wire_number(step); left > 0; left--) {
        const void *probe = module->base + wire_number(step);
        const struct data_type *type = types.items[wire_number(step) - 1];
        map_add(&memory, &types_by_probe, &probe, sizeof probe, (void *)type);
    }
}

const struct data_type *probes_find(const void *probe) {
    return map_find(&types_by_probe, &probe, sizeof probe);
}
