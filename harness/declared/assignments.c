#include "harness/declared/assignments.h"

#include "runtime/support/text.h"

#define BLANKS " \t"
#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

struct shell {
    const char *next;
    struct command known; /* with all of the variables, exported or not */
    string_list exported; /* names */
    struct buffer value;
};

static const char *take_name(struct shell *shell) {
    const char *name = arena_copy(lasting, shell->next, strspn(shell->next, NAME_LETTERS));
    shell->next += strlen(name);
    return name;
}

/* After the `$`: NAME or {NAME}. */
static bool take_variable(struct shell *shell) {
    bool has_braces = *shell->next == '{';
    shell->next += has_braces;
    const char *name = take_name(shell);
    const char *value = command_variable(&shell->known, name);
    buffer_add_string(&shell->value, value ? value : "");
    return *name && (!has_braces || *shell->next++ == '}');
}

static bool take_value(struct shell *shell) {
    char quote = '\0';
    shell->value.size = 0;
    while (*shell->next && (quote || !strchr(BLANKS ";", *shell->next))) {
        char letter = *shell->next++;
        if (letter == quote) {
            quote = '\0';
        } else if (!quote && strchr("'\"", letter)) {
            quote = letter;
        } else if (quote == '\'' || !strchr(quote ? "$`\\" : "$`\\()<>|&~", letter)) {
            buffer_add_char(&shell->value, letter);
        } else if (letter != '$' || !take_variable(shell)) {
            return false;
        }
    }
    return !quote;
}

/* What is assigned after the last `;` is for the command. */
static bool take_statement(struct shell *shell) {
    string_list names = {0};
    bool is_export = false;
    while (*(shell->next += strspn(shell->next, BLANKS)) && *shell->next != ';') {
        const char *name = take_name(shell);
        if (*name && *shell->next == '=') {
            shell->next++;
            if (!take_value(shell)) {
                return false;
            }
            LIST_ADD(lasting, &shell->known.variables,
                     arena_format(lasting, "%s=%s", name, buffer_string(&shell->value)));
        } else if (names.count == 0 && (text_equal(name, "export") || text_equal(name, "env"))) {
            is_export = text_equal(name, "export");
            continue;
        } else if (!*name || !is_export) {
            return false;
        }
        LIST_ADD(lasting, &names, name);
    }
    for (size_t i = 0; i < names.count; i++) {
        if (is_export || !*shell->next || command_variable(NULL, names.items[i])) {
            LIST_ADD(lasting, &shell->exported, names.items[i]);
        }
    }
    shell->next += *shell->next == ';';
    return true;
}

bool assignments_apply(struct command *command, const char *code) {
    struct shell shell = {.next = code};
    for (size_t i = 0; i < command->variables.count; i++) {
        const char *variable = command->variables.items[i];
        LIST_ADD(lasting, &shell.known.variables, variable);
        LIST_ADD(lasting, &shell.exported, arena_copy(lasting, variable, strcspn(variable, "=")));
    }
    bool is_plain = true;
    while (is_plain && *shell.next) {
        is_plain = take_statement(&shell);
    }
    buffer_dispose(&shell.value);
    command->variables.count = is_plain ? 0 : command->variables.count;
    for (size_t i = 0; is_plain && i < shell.exported.count; i++) {
        const char *name = shell.exported.items[i];
        const char *value = command_variable(&shell.known, name);
        if (value) {
            LIST_ADD(lasting, &command->variables, arena_format(lasting, "%s=%s", name, value));
        }
    }
    return is_plain;
}
