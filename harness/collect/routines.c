#include "harness/collect/routines.h"

#include "harness/collect/conditions.h"
#include "harness/collect/directives.h"
#include "harness/collect/plain.h"
#include "harness/collect/tokens.h"
#include "harness/paths.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"

struct source {
    struct buffer text;
    struct routines *routines; /* NULL until it is parsed */
};

/* What stands between two top-level statements. */
struct head {
    struct span name; /* the last that a parenthesis follows */
    struct routine routine;
    bool is_void;
    bool is_initialiser;
    bool is_class;
};

struct body {
    struct routine *routine; /* NULL between them */
    bool is_void;
    int undecided; /* of the parser, at its start */
    int braces;
    int parentheses;
    bool has_called; /* other than in an `assert` */
};

struct parser {
    struct routines *routines;
    const char *path;
    struct cursor cursor;
    struct span previous;
    struct head head;
    struct body body;
    struct conditions conditions;
    struct body at_condition[DEEPEST_CONDITION]; /* as it was at each #if that is open */
    int undecided;                               /* how many of those are */
    bool is_left_out;
    int class_braces; /* that are open, from the outermost class on */
    bool has_undefined_ndebug;
    bool has_tine;
    bool is_secured;
};

static bool is_any(struct span token, const char *const *words) {
    while (*words && !token_is(token, *words)) {
        words++;
    }
    return *words != NULL;
}

#define IS_ANY(token, ...) is_any(token, (const char *const[]){__VA_ARGS__, NULL})

static struct span take(struct parser *parser) {
    return cursor_take(&parser->cursor);
}

static bool is_before(const struct parser *parser, const char *token) {
    return cursor_is_before(parser->cursor, token);
}

static bool is_at_line_end(const struct parser *parser) {
    struct cursor ahead = parser->cursor;
    return cursor_take(&ahead).size == 0 || ahead.is_at_line_start;
}

static struct body open_body(struct parser *parser, struct span name, struct routine model) {
    struct routine *routine = ARENA_NEW(lasting, struct routine);
    *routine = model;
    routine->name = arena_copy(lasting, name.start, name.size);
    routine->text.start = name.start + name.size;
    routine->is_conditional = parser->undecided > 0;
    routine->only_asserts = true;
    routine->is_list = routine->is_macro;
    void **slot = map_slot(lasting, &parser->routines->by_name, routine->name, name.size);
    routine->namesake = *slot;
    *slot = routine;
    LIST_ADD(lasting, &parser->routines->all, routine);
    return (struct body){.routine = routine, .undecided = parser->undecided};
}

static bool is_call(const struct parser *parser, struct span token) {
    return token_is_name(token) && is_before(parser, "(") && !token_is(parser->previous, ".") &&
           !(token_is(parser->previous, ">") && parser->previous.start[-1] == '-') &&
           !IS_ANY(token, "if", "for", "while", "switch", "return", "sizeof");
}

/* For a token outside all parentheses. */
static void read_preconditions(const struct parser *parser, struct body *body, struct span token) {
    struct routine *routine = body->routine;
    if (token_is(token, "assert")) {
        routine->has_preconditions = !body->has_called && body->braces == 1;
        routine->has_result = false;
    }
    body->has_called |= token_is(token, "(") && !token_is(parser->previous, "assert");
    routine->has_result |=
        token_is(token, "=") || (token_is(token, "return") && !is_before(parser, ";"));
}

static void add_call(const struct parser *parser, struct body *body, struct span token) {
    LIST_ADD(lasting, &body->routine->calls,
             {.name = arena_copy(lasting, token.start, token.size),
              .place = {parser->path, parser->cursor.line},
              .arguments = parser->cursor.next,
              .is_conditional = parser->undecided > body->undecided,
              .is_secured = parser->is_secured});
}

static void read_in_body(struct parser *parser, struct body *body, struct span token) {
    struct routine *routine = body->routine;
    routine->text.size = (size_t)(parser->cursor.next - routine->text.start);
    if (is_call(parser, token)) {
        add_call(parser, body, token);
    }
    if (body->parentheses == 0) {
        read_preconditions(parser, body, token);
        routine->is_list =
            routine->is_list && (IS_ANY(token, "(", ",", ";") || is_call(parser, token));
        routine->only_asserts &=
            token_is(token, "(")
                ? IS_ANY(parser->previous, "assert", "if", "for", "while")
                : IS_ANY(token, "assert", "if", "for", "while", "do", "{", "}", ";");
    }
    routine->has_effect = routine->has_effect || routine->calls.count > 0 ||
                          IS_ANY(token, "=", "+", "-", "?", "if", "return", "goto", "throw");
    routine->pastes_test_name |= token_is(token, PLAIN_PREFIX) && is_before(parser, "#");
    routine->returns_value |=
        !body->is_void && token_is(token, "return") && !is_before(parser, ";");
    body->parentheses += token_is(token, "(") - token_is(token, ")");
    body->braces += token_is(token, "{") - token_is(token, "}");
    parser->previous = token;
}

/* A macro without parameters may be another name for `assert`. */
static void read_replacement(struct parser *parser, struct body body) {
    if (*parser->cursor.next == '(') {
        cursor_skip_parentheses(&parser->cursor);
    } else {
        add_call(parser, &body, take(parser));
        body.routine->has_effect = true;
    }
    while (!is_at_line_end(parser)) {
        read_in_body(parser, &body, take(parser));
    }
}

static void read_macro(struct parser *parser) {
    struct span name = take(parser);
    struct routine model = {.place = {parser->path, parser->cursor.line}, .is_macro = true};
    if (token_is(name, "NDEBUG")) {
        parser->has_undefined_ndebug = false;
    } else if (*parser->cursor.next == '(' ||
               (!is_at_line_end(parser) && is_before(parser, "assert"))) {
        read_replacement(parser, open_body(parser, name, model));
    }
}

/* Any header may include <assert.h> again, and that decides anew. */
static void read_include(struct parser *parser) {
    struct span opening = take(parser);
    const char *name = opening.start + (opening.size > 0);
    bool is_tine = text_starts_with(name, "tine.h") || text_starts_with(name, "tine/");
    bool is_assert = text_starts_with(name, "assert.h") || text_starts_with(name, "cassert");
    if (parser->has_undefined_ndebug) {
        parser->is_secured |= is_assert;
    } else if (is_tine) {
        parser->is_secured |= !parser->has_tine && path_is_source(parser->path);
    } else {
        parser->is_secured = false;
    }
    parser->has_tine |= is_tine;
}

/* Each branch may open a brace of its own, which one after them all closes. */
static void read_condition(struct parser *parser, const char *word) {
    struct conditions *conditions = &parser->conditions;
    conditions_read(conditions, word,
                    directive_is_guard(parser->path, routines_text(parser->path), word));
    int level = conditions->depth - 1;
    if (level >= 0 && level < DEEPEST_CONDITION && text_starts_with(word, "if")) {
        parser->at_condition[level] = parser->body;
    } else if (level >= 0 && level < DEEPEST_CONDITION && text_starts_with(word, "el") &&
               conditions_truth(conditions) != TRUTH_NEVER) {
        parser->body = parser->at_condition[level];
    }
    parser->undecided = conditions_undecided(conditions);
    parser->is_left_out = conditions_truth(conditions) == TRUTH_NEVER;
}

static void read_definition(struct parser *parser, struct span word) {
    if (token_is(word, "define")) {
        read_macro(parser);
    } else if (token_is(word, "undef")) {
        parser->has_undefined_ndebug |= is_before(parser, "NDEBUG");
    } else if (token_is(word, "include")) {
        read_include(parser);
    }
}

static void read_directive(struct parser *parser) {
    struct span word = is_at_line_end(parser) ? span_of("") : take(parser);
    if (TEXT_MATCHES_ANY(text_starts_with, word.start, "if", "el", "endif")) {
        read_condition(parser, word.start);
    } else if (!parser->is_left_out) {
        read_definition(parser, word);
    }
    while (!is_at_line_end(parser)) {
        take(parser);
    }
}

static void read_name_in_head(struct parser *parser, struct span name) {
    struct head *head = &parser->head;
    struct cursor inside = parser->cursor;
    cursor_take(&inside);
    if (cursor_is_before(inside, "void")) {
        cursor_take(&inside);
    }
    head->routine.has_attribute |= token_is(name, "__attribute__");
    if (!IS_ANY(name, "__attribute__", "noexcept", "throw")) {
        head->name = name;
        head->routine.place = (struct tine_place){parser->path, parser->cursor.line};
        head->routine.has_parameters = !cursor_is_before(inside, ")");
    }
    cursor_skip_parentheses(&parser->cursor);
}

/* The braces of a namespace or a struct hold further heads. */
static void read_in_head(struct parser *parser, struct span token) {
    struct head *head = &parser->head;
    if (token_is(token, "{") && head->name.size > 0 && !head->is_initialiser) {
        head->routine.is_member |= parser->class_braces > 0;
        parser->body = open_body(parser, head->name, head->routine);
        parser->body.is_void = head->is_void;
        parser->body.braces = 1;
        parser->is_secured |= parser->has_tine && IS_ANY(head->name, "TEST", "FIXTURE", "PROPERTY");
    } else if (token_is(token, "{")) {
        parser->class_braces += head->is_class || parser->class_braces > 0;
    } else if (token_is(token, "}") && parser->class_braces > 0) {
        parser->class_braces--;
    }
    if (IS_ANY(token, "{", "}", ";")) {
        *head = (struct head){0};
    } else if (token_is_name(token) && is_before(parser, "(")) {
        read_name_in_head(parser, token);
    } else {
        head->routine.is_static |= IS_ANY(token, "static", "inline");
        head->is_void = token_is(token, "void") || (head->is_void && !token_is(token, "*"));
        head->is_initialiser |= token_is(token, "=");
        head->is_class |= IS_ANY(token, "class", "struct", "union");
        head->routine.is_member |= IS_ANY(token, ":", "template");
    }
}

static struct routines *parse(const char *path, const char *text) {
    struct parser parser = {.routines = ARENA_NEW(lasting, struct routines),
                            .path = path,
                            .cursor = cursor_at(text),
                            .previous = span_of("")};
    for (struct span token; (token = take(&parser)).size > 0;) {
        if (token_is(token, "#") && parser.cursor.is_at_line_start) {
            read_directive(&parser);
        } else if (parser.is_left_out) {
            continue;
        } else if (parser.body.braces > 0) {
            read_in_body(&parser, &parser.body, token);
        } else {
            read_in_head(&parser, token);
        }
    }
    return parser.routines;
}

static struct source *source_at(const char *path) {
    static struct map known;
    struct source *source = NULL;
    if (MAP_MAKE(&source, lasting, &known, path)) {
        if (file_read(&source->text, path, LARGEST_SOURCE) != 0) {
            source->text.size = 0;
        }
    }
    return source;
}

const char *routines_text(const char *path) {
    return buffer_string(&source_at(path)->text);
}

const struct routines *routines_of(const char *path) {
    struct source *source = source_at(path);
    if (!source->routines) {
        source->routines = parse(path, buffer_string(&source->text));
    }
    return source->routines;
}

const struct routine *routine_find(const char *path, const char *name) {
    bool may_have_it = source_at(path)->routines || strstr(routines_text(path), name);
    return may_have_it ? map_get(&routines_of(path)->by_name, name) : NULL;
}

const struct call *routine_sure_call(const struct routine *routine, const char *name) {
    for (size_t i = 0; i < routine->calls.count && !routine->is_conditional; i++) {
        const struct call *call = &routine->calls.items[i];
        if (!call->is_conditional && text_equal(call->name, name)) {
            return call;
        }
    }
    return NULL;
}

bool routines_is_named_for_checks(const char *name) {
    static const char *const words[] = {"assert",  "check", "expect", "verify",
                                        "require", "test",  "helper"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        for (const char *at = name; (at = strcasestr(at, words[i])); at++) {
            if (strncasecmp(at, "checksum", strlen("checksum")) != 0) {
                return true;
            }
        }
    }
    return false;
}

const char *call_arguments(const struct call *call) {
    struct cursor end = cursor_at(call->arguments);
    struct cursor cursor = end;
    cursor_skip_parentheses(&end);
    cursor_take(&cursor);
    struct buffer text = {0};
    const char *last = cursor.next;
    for (struct span token; token = cursor_take(&cursor), cursor.next < end.next;) {
        buffer_add_string(&text, text.size > 0 && token.start > last ? " " : "");
        buffer_add(&text, token.start, token.size);
        last = cursor.next;
    }
    return arena_take(lasting, &text);
}
