#include "runtime/protocol/choices.h"

#include <errno.h>
#include <stdlib.h>

bool choices_ask_for(struct buffer *question, enum example_source source, const char *code) {
    wire_put_number(question, source);
    wire_put_number(question, SIZE_MAX);
    for (char *end = NULL;; code = end + 1) {
        errno = 0;
        choice_put(question, strtoll(code, &end, 10));
        if (errno != 0 || end == code || *end != ',') {
            return errno == 0 && end != code && *end == '\0';
        }
    }
}

bool choices_are_code(const char *text) {
    struct buffer question = {0};
    bool is_code = choices_ask_for(&question, EXAMPLE_NAMED, text);
    buffer_dispose(&question);
    return is_code;
}
