#include "harness/collect/model.h"

#include "runtime/support/text.h"

enum {
    MOST_NOTICES = 50
};

size_t recipe_row(const struct recipe *recipe, size_t ordinal, size_t table) {
    for (size_t later = recipe->tables.count - 1; later > table; later--) {
        ordinal /= recipe->tables.items[later]->rows.count;
    }
    return ordinal % recipe->tables.items[table]->rows.count;
}

void markers_append(marker_list *list, const marker_list *more) {
    LIST_ADD_ALL(lasting, list, more);
}

const char *scope_name(enum tine_scope scope) {
    static const char *const names[] = {"function", "module", "session"};
    return names[scope];
}

int origin_compare(const struct origin *left, const struct origin *right) {
    int by_file =
        left->place.file == right->place.file ? 0 : strcmp(left->place.file, right->place.file);
    if (by_file != 0) {
        return by_file;
    }
    if (left->place.line != right->place.line) {
        return left->place.line < right->place.line ? -1 : 1;
    }
    return ORDER_OF(left->sequence, right->sequence);
}

const char *origin_key(struct arena *arena, const char *unit, const char *name) {
    char *key = arena_alloc(arena, strlen(name) + strlen(unit) + sizeof " ");
    stpcpy(stpcpy(stpcpy(key, name), " "), unit);
    return key;
}

const char *place_text(struct tine_place place) {
    return arena_format(lasting, "%s:%d", place.file, place.line);
}

PRINTF_LIKE(4, 0)
static void add_notice(struct module *module, enum tine_notice_kind kind, struct tine_place place,
                       const char *format, va_list arguments) {
    /* One mistake, such as a misspelt marker in a macro, can repeat without end. */
    if (module->notices.count >= MOST_NOTICES &&
        (module->is_broken || kind == TINE_NOTICE_WARNING)) {
        return;
    }
    const char *text = arena_vformat(lasting, format, arguments);
    if (*place.file) {
        text = arena_format(lasting, "%s: %s", place_text(place), text);
    }
    for (size_t i = 0; i < module->notices.count; i++) {
        if (text_equal(module->notices.items[i].text, text)) {
            return;
        }
    }
    LIST_ADD(lasting, &module->notices, {kind, module->shown, text});
}

void module_error(struct module *module, struct tine_place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_notice(module, TINE_NOTICE_COLLECTION_ERROR, place, format, arguments);
    va_end(arguments);
    module->is_broken = true;
}

void module_warn(struct module *module, struct tine_place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_notice(module, TINE_NOTICE_WARNING, place, format, arguments);
    va_end(arguments);
}

size_t cases_that_go_together(const struct tine_case *const *cases, size_t count) {
    const struct module *suite = case_from_public(cases[0])->test->suite;
    size_t size = 0;
    while (size < count && case_shares_process(cases[size]) &&
           case_from_public(cases[size])->test->suite == suite) {
        size++;
    }
    return size > 0 ? size : 1;
}
