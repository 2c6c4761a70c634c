#include "runtime/support/self.h"

#include "runtime/support/text.h"

PRINTF_LIKE(2, 0)
static void add_visible(struct buffer *out, const char *format, va_list arguments) {
    struct buffer raw = {0};
    buffer_vformat(&raw, format, arguments);
    text_add_visible(out, raw.bytes, raw.size);
    buffer_dispose(&raw);
}

void self_print(FILE *stream, const char *format, va_list arguments) {
    struct buffer visible = {0};
    add_visible(&visible, format, arguments);
    fputs(buffer_string(&visible), stream);
    buffer_dispose(&visible);
}

void self_complain(const char *name, const char *format, va_list arguments) {
    struct buffer visible = {0};
    add_visible(&visible, format, arguments);
    fflush(stdout);
    fprintf(stderr, "%s: error: %s\n", name, buffer_string(&visible));
    buffer_dispose(&visible);
}
