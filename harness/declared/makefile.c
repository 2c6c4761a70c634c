#include "harness/declared/makefile.h"

#include "harness/paths.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"

#include <stdlib.h>

#define BLANKS " \t"

enum {
    DEEPEST_NESTING = 100,
    DEEPEST_INCLUSION = 8,
    MOST_REFERENCES = 1000 * 1000
};

static const char *raw_value(const struct makefile *makefile, const char *name) {
    const char *value = map_get(&makefile->variables, name);
    return value ? value : getenv(name);
}

static const char *expanded(struct makefile *makefile, const char *text, int depth);
static void read_text(struct makefile *makefile, char *rest, int depth);

/* `:=` takes the value that the variable has had until now. */
static const char *with_old_value(const char *value, const char *name, const char *old) {
    const char *reference = arena_format(lasting, "$(%s)", name);
    const char *found = strstr(value, reference);
    return found ? arena_format(lasting, "%.*s%s%s", (int)(found - value), value, old,
                                found + strlen(reference))
                 : value;
}

/* Make passes a variable of its environment on, with whatever value the file gives it. */
static void assign(struct makefile *makefile, const char *name, char sign, const char *value) {
    const char *old = raw_value(makefile, name);
    if (makefile->conditions > 0) {
        value = arena_format(lasting, "$(%s under a condition)", name);
    } else if (sign == ':') {
        value = with_old_value(value, name, old ? old : "");
    } else if (old && sign != '=') {
        value = sign == '+' ? arena_format(lasting, "%s %s", old, value) : old;
    }
    map_set(lasting, &makefile->variables, name, (void *)value);
    if (getenv(name) && !TEXT_MATCHES_ANY(text_equal, name, "SHELL", "MAKE", "MAKEFLAGS")) {
        LIST_ADD(lasting, &makefile->exported, name);
    }
}

/* Those in $(DEPDIR) are the compiler's, and are many. */
static void include(struct makefile *makefile, const char *names, int depth) {
    if (strstr(names, "$(DEPDIR)") || depth > DEEPEST_INCLUSION) {
        return;
    }
    string_list paths = string_split(expanded(makefile, names, 0), BLANKS);
    for (size_t i = 0; i < paths.count; i++) {
        struct buffer text = {0};
        if (file_read(&text, path_absolute(makefile->folder, paths.items[i]), SIZE_MAX) == 0) {
            read_text(makefile, arena_take(lasting, &text), depth + 1);
        }
        buffer_dispose(&text);
    }
}

static bool is_automakes_rule(const char *line) {
    return TEXT_MATCHES_ANY(text_equal, line, "check: check-am", "check: check-recursive",
                            "check: $(BUILT_SOURCES)", "check-am: all-am");
}

/* A rule may also give one test a variable: `a.log: export B = 1`. */
static void read_rule(struct makefile *makefile, const char *target, const char *line) {
    bool is_of_check = TEXT_MATCHES_ANY(text_equal, target, "check", "check-am", "check-DEJAGNU");
    if (is_of_check ? !is_automakes_rule(line)
                    : text_ends_with(target, ".log") && strchr(line, '=')) {
        makefile->own_check = "check";
    } else if (text_equal(target, "check-local") && !makefile->own_check) {
        makefile->own_check = "check-local";
    }
}

static void read_line(struct makefile *makefile, const char *line, int depth) {
    line += strspn(line, " ");
    bool is_exported = text_starts_with(line, "export ");
    line += is_exported ? strlen("export") + strspn(line + strlen("export"), " ") : 0;
    const char *word = arena_copy(lasting, line, strcspn(line, BLANKS "+?:="));
    const char *sign = line + strlen(word) + strspn(line + strlen(word), BLANKS);
    const char *equals = sign + strspn(sign, "+?:");
    if (*word && *equals == '=') {
        assign(makefile, word, *sign, equals + 1 + strspn(equals + 1, BLANKS));
        line = word;
    } else if (*sign == ':') {
        read_rule(makefile, word, line);
    } else if (TEXT_MATCHES_ANY(text_equal, word, "include", "-include", "sinclude")) {
        include(makefile, sign, depth);
    } else {
        makefile->conditions +=
            TEXT_MATCHES_ANY(text_equal, word, "ifeq", "ifneq", "ifdef", "ifndef", "define");
        makefile->conditions -= TEXT_MATCHES_ANY(text_equal, word, "endif", "endef");
    }
    string_list names = is_exported ? string_split(line, BLANKS) : (string_list){0};
    LIST_ADD_ALL(lasting, &makefile->exported, &names);
}

/* Joins the lines that belong together, and drops the comment. */
static char *take_line(char **rest) {
    char *line = strsep(rest, "\n");
    for (char *end = line + strlen(line); *rest && end > line && end[-1] == '\\';) {
        char *more = strsep(rest, "\n");
        end[-1] = *end = ' ';
        end = more + strlen(more);
    }
    char *sign = strchr(line, '#');
    for (; sign && sign > line && sign[-1] == '\\'; sign = strchr(sign, '#')) {
        memmove(sign - 1, sign, strlen(sign) + 1);
    }
    if (sign) {
        *sign = '\0';
    }
    return line;
}

static void read_text(struct makefile *makefile, char *rest, int depth) {
    while (rest) {
        char *line = take_line(&rest);
        if (*line && *line != '\t') {
            read_line(makefile, line, depth);
        }
    }
}

bool makefile_read(struct makefile *out, const char *folder) {
    struct buffer text = {0};
    *out = (struct makefile){.folder = folder};
    bool is_ours = file_read(&text, path_absolute(folder, "Makefile"), SIZE_MAX) == 0 &&
                   strstr(buffer_string(&text), "generated by automake");
    char *rest = is_ours ? arena_string(lasting, buffer_string(&text)) : NULL;
    buffer_dispose(&text);
    assign(out, "CURDIR", '=', folder);
    assign(out, "MAKE", '=', "make");
    read_text(out, rest, 0);
    out->unreadable = NULL; /* what only make can find is seldom more than dependencies */
    return is_ours;
}

static void expand(struct makefile *makefile, struct buffer *out, const char *text, int depth);

static const char *expanded(struct makefile *makefile, const char *text, int depth) {
    struct buffer out = {0};
    expand(makefile, &out, text ? text : "", depth);
    while (out.size > 0 && strchr(BLANKS, out.bytes[out.size - 1])) {
        out.size--;
    }
    const char *value = arena_take(lasting, &out);
    return value + strspn(value, BLANKS);
}

static void add_with_endings(struct buffer *out, string_list words, const char *old,
                             const char *new) {
    for (size_t i = 0; i < words.count; i++) {
        bool has_old = text_ends_with(words.items[i], old);
        int size = (int)(strlen(words.items[i]) - (has_old ? strlen(old) : 0));
        buffer_format(out, "%s%.*s%s", i > 0 ? " " : "", size, words.items[i], has_old ? new : "");
    }
}

/* "NAME" or "NAME:old=new". Functions and patterns are GNU make's, and may start programs. */
static void add_reference(struct makefile *makefile, struct buffer *out, const char *reference,
                          int depth) {
    if (depth > DEEPEST_NESTING || ++makefile->references > MOST_REFERENCES ||
        strpbrk(reference, BLANKS "%@<*")) {
        makefile->unreadable = reference;
        return;
    }
    char *rest = arena_string(lasting, expanded(makefile, reference, depth + 1));
    const char *value = expanded(makefile, raw_value(makefile, strsep(&rest, ":")), depth + 1);
    const char *old = strsep(&rest, "=");
    if (rest) {
        add_with_endings(out, string_split(value, BLANKS), old, rest);
    } else {
        buffer_add_string(out, value);
    }
}

/* Of what stands between the bracket and its partner. */
static size_t size_within(const char *bracket) {
    char closing = *bracket == '(' ? ')' : '}';
    const char *end = bracket + 1;
    for (int open = 1; *end && (*end != closing || --open > 0); end++) {
        open += *end == *bracket;
    }
    return (size_t)(end - bracket - 1);
}

static void expand(struct makefile *makefile, struct buffer *out, const char *text, int depth) {
    for (; *text; text++) {
        if (*text != '$' || !text[1] || *++text == '$') {
            buffer_add_char(out, *text);
            continue;
        }
        bool has_brackets = *text == '(' || *text == '{';
        size_t size = has_brackets ? size_within(text) : 1;
        add_reference(makefile, out, arena_copy(lasting, text + has_brackets, size), depth);
        text += has_brackets ? size + (text[size + 1] != '\0') : 0;
    }
}

const char *makefile_value(struct makefile *makefile, const char *name) {
    makefile->references = 0;
    return expanded(makefile, raw_value(makefile, name), 0);
}

string_list makefile_words(struct makefile *makefile, const char *name) {
    return string_split(makefile_value(makefile, name), BLANKS);
}
