#include "harness/collect/outline.h"

#include "harness/collect/directives.h"
#include "harness/collect/ingredients.h"
#include "harness/collect/mains.h"
#include "harness/collect/plain.h"
#include "harness/collect/routines.h"
#include "harness/collect/tokens.h"
#include "harness/paths.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"

#include <sys/param.h>

enum {
    LONGEST_SPECIFIERS = 64, /* from `static` to the end of the name's prefix */
    TOKENS_KEPT = 5
};

struct scan {
    struct outline *outline;
    struct arena *arena;
    const char *file;
    struct cursor cursor;
    struct span before[TOKENS_KEPT]; /* nearest first */
    int conditions;                  /* how many #if are open */
};

static struct tine_place place_of(const struct scan *scan) {
    return (struct tine_place){scan->file, scan->cursor.line};
}

static bool is_followed_by_body_alone(struct cursor cursor) {
    if (!token_is(cursor_take(&cursor), "(")) {
        return false;
    }
    if (cursor_is_before(cursor, "void")) {
        cursor_take(&cursor);
    }
    return token_is(cursor_take(&cursor), ")") && cursor_is_before(cursor, "{");
}

static bool is_result_type(struct span token) {
    return token_is(token, "void") || token_is(token, "int") || token_is(token, "bool");
}

/* An attribute in front, such as `constructor`, may be what calls it. */
static bool is_plain_static(const struct scan *scan) {
    const struct span *specifier = &scan->before[token_is(scan->before[1], "inline") ? 2 : 1];
    bool follows_attribute = token_is(specifier[1], ")") && token_is(specifier[2], ")");
    return token_is(*specifier, "static") && !follows_attribute;
}

static struct mention *mention_of(struct scan *scan, struct span name) {
    struct outline *outline = scan->outline;
    void **slot = map_slot(scan->arena, &outline->mentions_by_name, name.start, name.size);
    if (!*slot) {
        struct mention *mention = ARENA_NEW(scan->arena, struct mention);
        mention->name = arena_copy(scan->arena, name.start, name.size);
        mention->as_static = NOWHERE;
        LIST_ADD(scan->arena, &outline->mentions, mention);
        *slot = mention;
    }
    return *slot;
}

static void note_test_name(struct scan *scan, struct span name) {
    struct mention *mention = mention_of(scan, name);
    if (!is_result_type(scan->before[0])) {
        mention->is_used = true;
        scan->outline->pastes_names |= cursor_is_before(scan->cursor, "#");
    } else if (is_plain_static(scan) && is_followed_by_body_alone(scan->cursor)) {
        mention->as_static = place_of(scan);
        mention->is_conditional = scan->conditions > 0;
    }
}

static void note_token(struct scan *scan, struct span token) {
    struct outline *outline = scan->outline;
    if (text_starts_with(token.start, PLAIN_PREFIX)) {
        note_test_name(scan, token);
    } else if (token_is(scan->before[0], "#")) {
        scan->conditions += text_starts_with(token.start, "if") - token_is(token, "endif");
    } else if (token_is(token, "main")) {
        outline->defines_main |= is_result_type(scan->before[0]);
    }
}

void outline_add(struct outline *outline, struct arena *arena, const char *file, const char *text) {
    struct scan scan = {
        .outline = outline, .arena = arena, .file = file, .cursor = cursor_at(text)};
    for (size_t i = 0; i < TOKENS_KEPT; i++) {
        scan.before[i] = span_of("");
    }
    for (struct span token; (token = cursor_take(&scan.cursor)).size > 0;) {
        note_token(&scan, token);
        memmove(scan.before + 1, scan.before, sizeof scan.before - sizeof *scan.before);
        scan.before[0] = token;
    }
}

bool outline_may_find_static(const char *text) {
    for (const char *at = text; (at = strstr(at, "static")); at++) {
        if (memmem(at, MIN(strcspn(at, ";("), LONGEST_SPECIFIERS), PLAIN_PREFIX,
                   strlen(PLAIN_PREFIX))) {
            return true;
        }
    }
    return false;
}

static const char *read_text(struct reading *reading, const char *path) {
    struct buffer read = {0};
    const char *text = file_read(&read, path, LARGEST_SOURCE) == 0 ? buffer_string(&read) : NULL;
    LIST_ADD(&reading->scratch, &reading->source_texts, read);
    return text;
}

/* A binary without debug info may know a source by its bare name alone. Of several such, the one
 * that lies beside it is meant. */
static const char *find_ingredient(struct reading *reading, const char *name) {
    struct map *by_name = &reading->ingredients_by_name;
    if (by_name->count == 0) {
        string_list paths = ingredients_of(reading->settings, reading->module->path).paths;
        for (size_t i = 0; i < paths.count; i++) {
            const char *path = paths.items[i];
            if (path_is_source(path) &&
                (!map_get(by_name, path_name(path)) ||
                 path_is_within(reading->module->path, path_parent(path)))) {
                map_set(&reading->scratch, by_name, path_name(path), (void *)path);
            }
        }
    }
    return map_get(by_name, name);
}

struct source_text outline_read(struct reading *reading, const char *file) {
    const struct module *module = reading->module;
    struct source_text source = {.file = file, .path = find_ingredient(reading, file)};
    source.text = source.path ? read_text(reading, source.path) : NULL;
    for (size_t i = 0; *file && !source.text && i < module->source_folders.count; i++) {
        const char *path = path_absolute(module->source_folders.items[i], file);
        source.path = *file == '/' ? move_apply(module->move, path) : path;
        source.text = read_text(reading, source.path);
    }
    return source;
}

/* Many binaries are linked from the same sources. Of those outside the root, which may be all of
 * libc's, only the tests' are sought. */
static struct source_text read_unit(struct reading *reading, const char *unit) {
    const char *path = find_ingredient(reading, path_name(unit));
    if (path) {
        const char *text = routines_text(path);
        return (struct source_text){unit, path, *text ? text : NULL};
    }
    bool is_sought = reading->ingredients_by_name.count == 0 || mains_is_named_for_tests(unit);
    return is_sought ? outline_read(reading, unit) : (struct source_text){0};
}

source_list outline_read_units(struct reading *reading) {
    string_list units = elf_file_units(&reading->file);
    if (units.count == 0) {
        units = ingredients_of(reading->settings, reading->module->path).paths;
    }
    source_list sources = {0};
    for (size_t i = 0; i < units.count; i++) {
        if (path_is_source(units.items[i]) && !text_equal(units.items[i], STARTUP_UNIT)) {
            struct source_text source = read_unit(reading, units.items[i]);
            if (source.text) {
                LIST_ADD(&reading->scratch, &sources, source);
            }
        }
    }
    return sources;
}

struct outline outline_of(struct reading *reading, const char *file) {
    struct outline outline = {0};
    const char *text = outline_read(reading, file).text;
    if (text) {
        outline_add(&outline, &reading->scratch, file, text);
    }
    return outline;
}
