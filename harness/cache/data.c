#include "harness/cache/data.h"

#include "harness/judge/inputs.h"
#include "harness/paths.h"
#include "harness/round.h"
#include "harness/stamp.h"
#include "runtime/support/text.h"

#include <stdlib.h>
#include <sys/param.h>

struct data_state data_survey(const struct dossier *dossier, const char *root) {
    struct data_state state = {0};
    for (size_t i = 0; i < dossier->data.count; i++) {
        const struct note *note = dossier->data.items[i];
        const char *name = note->name + strlen(DATA_MARK);
        if (!note->facts[FACT_READ]) {
            continue;
        }
        if (text_equal(name, INPUTS_UNKNOWN)) {
            state.is_partial = true;
            continue;
        }
        if (*name == INPUT_VARIABLE) {
            state.stamp += hash_string(hash_string(0, getenv(name + 1)), name);
            continue;
        }
        const char *path = path_absolute(root, name);
        int64_t changed_at = file_changed_at(path);
        round_depends_on(path);
        /* A sum, so that their order is of no account. */
        state.stamp += hash_string(file_stamp(path), name);
        state.changed_at = MAX(state.changed_at, changed_at);
    }
    return state;
}

/* From the root, so that a copy of the project looks at its own files. */
static const char *note_name(const char *root, const char *path) {
    if (*path != '/') {
        return arena_format(lasting, DATA_MARK "%s", path);
    }
    const char *name = path_relative(root, path_absolute(root, path));
    return arena_format(lasting, DATA_MARK "%s%s", *name == INPUT_VARIABLE ? "./" : "", name);
}

void data_learn(struct dossier *dossier, const struct module *suite, const char *root,
                bool ran_whole) {
    for (const struct module *module = suite; module; module = module->outer) {
        string_list paths = inputs_of(module);
        for (size_t i = 0; i < paths.count; i++) {
            store_set(store_note(dossier, note_name(root, paths.items[i])), FACT_READ, true);
        }
    }
    for (size_t i = 0; ran_whole && i < dossier->data.count; i++) {
        if (!dossier->data.items[i]->written) {
            store_set(dossier->data.items[i], FACT_READ, false);
        }
    }
}
