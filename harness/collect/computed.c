#include "harness/collect/computed.h"

#include "harness/collect/ingredients.h"
#include "harness/collect/outline.h"
#include "harness/collect/plain.h"
#include "harness/collect/routines.h"
#include "harness/collect/tokens.h"
#include "runtime/support/text.h"

struct search {
    struct arena *arena;
    struct map pasting; /* macros, by name */
    struct map names;
};

static void add(struct search *search, const char *name, size_t size) {
    map_add(search->arena, &search->names, name, size, search->arena);
}

static void add_strings(struct search *search, const char *text) {
    struct cursor cursor = cursor_at(text);
    for (struct span token; (token = cursor_take(&cursor)).size > 0;) {
        size_t start =
            text_starts_with(token.start, "\"" PLAIN_PREFIX) ? strlen("\"" PLAIN_PREFIX) : 1;
        if (*token.start == '"' && token.size > start) {
            add(search, token.start + start, token.size - start - 1);
        }
    }
}

static void add_arguments(struct search *search, const struct call *call) {
    struct cursor cursor = cursor_at(call_arguments(call));
    for (struct span token; (token = cursor_take(&cursor)).size > 0;) {
        add(search, token.start, token.size);
    }
}

/* A macro that is a list of calls, as X(a) X(b) is, may be given one that pastes. */
static void add_pasted(struct search *search, const struct routine *routine) {
    for (size_t i = 0; i < routine->calls.count; i++) {
        const struct call *call = &routine->calls.items[i];
        if (map_get(&search->pasting, call->name) || routine->is_list) {
            add_arguments(search, call);
        }
    }
}

struct map computed_names(struct reading *reading) {
    struct search search = {.arena = &reading->scratch};
    source_list units = outline_read_units(reading);
    string_list files = {0};
    for (size_t i = 0; i < units.count; i++) {
        if (strstr(units.items[i].text, PLAIN_PREFIX)) {
            ingredients_add_included(&files, reading->settings, units.items[i].path);
        }
    }
    LIST(const struct routine *) all = {0};
    for (size_t i = 0; i < files.count; i++) {
        if (reading_refers_to(reading, "dlsym")) {
            add_strings(&search, routines_text(files.items[i]));
        }
        LIST_ADD_ALL(search.arena, &all, &routines_of(files.items[i])->all);
    }
    for (size_t i = 0; i < all.count; i++) {
        if (all.items[i]->pastes_test_name) {
            map_set(search.arena, &search.pasting, all.items[i]->name, &search);
        }
    }
    for (size_t i = 0; search.pasting.count > 0 && i < all.count; i++) {
        add_pasted(&search, all.items[i]);
    }
    return search.names;
}
