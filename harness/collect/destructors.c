#include "harness/collect/destructors.h"

#include "harness/collect/ingredients.h"
#include "harness/collect/routines.h"
#include "harness/collect/tokens.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

/* A declaration outside all functions and classes, as far as it has been read. */
struct head {
    struct span type; /* the name before the declared one */
    struct span declared;
    bool has_parentheses;
    bool is_destructor;
    bool is_namespace;
};

struct search {
    struct arena *arena;
    const char *path;
    struct map is_tried;
};

static bool is_failing(const char *name) {
    return TEXT_MATCHES_ANY(text_equal, name, "abort", "exit", "_exit", "_Exit", "quick_exit",
                            "err", "errx", "raise", "terminate", "__builtin_trap", "FAIL") ||
           routines_is_named_for_checks(name);
}

static bool can_fail(struct search *search, struct span name) {
    if (name.size == 0) {
        return false;
    }
    const char *text = arena_copy(search->arena, name.start, name.size);
    if (map_get(&search->is_tried, text)) {
        return false;
    }
    map_set(search->arena, &search->is_tried, text, search);
    for (const struct routine *routine = routine_find(search->path, text); routine;
         routine = routine->namesake) {
        for (size_t i = 0; i < routine->calls.count; i++) {
            const char *callee = routine->calls.items[i].name;
            if (is_failing(callee) || can_fail(search, span_of(callee))) {
                return true;
            }
        }
    }
    return false;
}

/* The cursor stands after the opening brace. */
static void skip_block(struct cursor *cursor) {
    int depth = 1;
    for (struct span token; depth > 0 && (token = cursor_take(cursor)).size > 0;) {
        depth += token_is(token, "{") - token_is(token, "}");
    }
}

static void skip_directive(struct cursor *cursor) {
    for (struct cursor ahead = *cursor; cursor_take(&ahead).size > 0 && !ahead.is_at_line_start;) {
        *cursor = ahead;
    }
}

static void read_in_head(struct head *head, struct span token, struct cursor after) {
    bool is_attribute = token_is(token, "destructor") || token_is(token, "__destructor__");
    head->is_destructor |= is_attribute;
    head->is_namespace |= token_is(token, "namespace") || token_is(token, "\"C\"");
    if (head->declared.size > 0 || !token_is_name(token) || is_attribute ||
        token_is(token, "__attribute__")) {
        return;
    }
    struct span next = cursor_take(&after);
    if (next.size > 0 && strchr("({;=[", *next.start)) {
        head->declared = token;
        head->has_parentheses = token_is(next, "(");
    } else {
        head->type = token;
    }
}

static bool has_destructor(const struct search *search, struct span class) {
    const char *name = arena_copy(search->arena, class.start, class.size);
    for (const char *at = routines_text(search->path); (at = strchr(at, '~')); at++) {
        struct cursor cursor = cursor_at(at + 1);
        if (span_is(cursor_take(&cursor), name)) {
            return true;
        }
    }
    return false;
}

/* Looks at the functions with that attribute, and at the classes of global objects. */
static bool has_failing_destructor(struct search *search, const char *text) {
    struct cursor cursor = cursor_at(text);
    struct head head = {0};
    for (struct span token; (token = cursor_take(&cursor)).size > 0;) {
        if (token_is(token, "#") && cursor.is_at_line_start) {
            skip_directive(&cursor);
            continue;
        }
        bool opens = token_is(token, "{");
        if (!opens && !token_is(token, ";")) {
            read_in_head(&head, token, cursor);
            continue;
        }
        bool is_function = opens && head.has_parentheses;
        bool is_object = !is_function && head.declared.size > 0 && head.type.size > 0;
        if ((head.is_destructor && can_fail(search, head.declared)) ||
            (is_object && has_destructor(search, head.type) && can_fail(search, head.type))) {
            return true;
        }
        if (opens && (is_function || !head.is_namespace)) {
            skip_block(&cursor);
        }
        /* The name of an object may follow the body of its class. */
        head = (struct head){.type = opens && !is_function ? head.declared : (struct span){0}};
    }
    return false;
}

static bool has_failing_handler(struct search *search, const char *text) {
    static const char call[] = "atexit";
    for (const char *at = text; (at = strstr(at, call)); at++) {
        struct cursor cursor = cursor_at(at + strlen(call));
        if (token_is(cursor_take(&cursor), "(") && can_fail(search, cursor_take(&cursor))) {
            return true;
        }
    }
    return false;
}

static bool has_check_at_exit(struct reading *reading, const char *path) {
    const char *text = routines_text(path);
    struct search search = {.arena = &reading->scratch, .path = path};
    return (strstr(text, "constructor") && has_failing_handler(&search, text)) ||
           ((strstr(text, "destructor") || strchr(text, '~')) &&
            has_failing_destructor(&search, text));
}

static void note_size(const struct elf_section *section, void *size) {
    *(size_t *)size += section->size;
}

/* The compiler gives every file one destructor of its own. */
static bool may_have_destructors(const struct elf_file *file) {
    size_t size = 0;
    elf_file_sections(file, ".fini_array", note_size, &size);
    return size > sizeof(void (*)(void)) || elf_file_section_has(file, ".dynstr", "atexit");
}

static bool has_source_with_check(struct reading *reading, const char *binary) {
    string_list paths = ingredients_of(reading->settings, binary).paths;
    for (size_t i = 0; i < paths.count; i++) {
        const char *name = path_name(paths.items[i]);
        bool is_own = text_equal(path_with_ending(name, ".so"), path_name(reading->module->path));
        if ((is_own || routines_is_named_for_checks(name)) &&
            has_check_at_exit(reading, paths.items[i])) {
            return true;
        }
    }
    return false;
}

/* The tests' helpers may be a library, which many suites link. */
static bool library_has_check(struct reading *reading, const char *path) {
    static struct map known;
    bool *has_check = NULL;
    struct elf_file file;
    if (MAP_MAKE(&has_check, lasting, &known, path) && !elf_file_open(&file, path)) {
        *has_check = may_have_destructors(&file) && has_source_with_check(reading, path);
        elf_file_close(&file);
    }
    return *has_check;
}

bool destructors_can_fail(struct reading *reading) {
    for (size_t i = 0; i < reading->linkage.own.count; i++) {
        const char *library = reading->linkage.own.items[i];
        if (!linkage_is_tines(library) && library_has_check(reading, library)) {
            return true;
        }
    }
    return may_have_destructors(&reading->file) &&
           has_source_with_check(reading, reading->module->path);
}
