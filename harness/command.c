#include "harness/command.h"

#include "runtime/support/map.h"
#include "runtime/support/text.h"

#include <stdlib.h>

const char *command_variable(const struct command *command, const char *name) {
    for (size_t i = command ? command->variables.count : 0; i-- > 0;) {
        const char *variable = command->variables.items[i];
        if (text_starts_with(variable, name) && variable[strlen(name)] == '=') {
            return variable + strlen(name) + 1;
        }
    }
    return getenv(name);
}

bool command_is_judged_by_status(const struct command *command) {
    bool is_plain = !command->xfail_reason && !command->skip_reason;
    for (size_t i = 0; i < PATTERN_COUNT; i++) {
        is_plain &= !command->patterns[i];
    }
    return is_plain;
}

static uint64_t hash_strings(uint64_t hash, const string_list *strings) {
    for (size_t i = 0; i < strings->count; i++) {
        hash = hash_string(hash, strings->items[i]);
    }
    return hash_string(hash, NULL);
}

uint64_t command_digest(const struct command *command) {
    uint64_t hash = hash_bytes(0, &command->timeout, sizeof command->timeout);
    hash = hash_string(hash_string(hash, command->folder), command->skip_reason);
    return hash_strings(hash_strings(hash, &command->words), &command->variables);
}
