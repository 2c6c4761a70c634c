#include "plugins/html/attachment.h"

#include "plugins/json/emit.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <resolv.h>
#include <string.h>
#include <sys/stat.h>

enum {
    LARGEST_FILE = 16 << 20,
    MOST_BYTES = 48 << 20
};

/* Returns why the file is left out, or NULL. */
static const char *read_file(struct buffer *contents, const char *path, size_t used) {
    struct stat file;
    if (stat(path, &file) != 0) {
        return strerror(errno);
    }
    if (!S_ISREG(file.st_mode)) {
        return "not a regular file";
    }
    if (file.st_size > LARGEST_FILE || used + (size_t)file.st_size > MOST_BYTES) {
        return "too large for this page";
    }
    return file_read(contents, path, LARGEST_FILE) == 0 ? NULL : strerror(errno);
}

static bool is_text(const char *type) {
    return text_starts_with(type, "text/") || strstr(type, "json");
}

static void add_base64(struct buffer *out, const struct buffer *contents) {
    struct buffer encoded = {0};
    size_t room = (contents->size + 2) / 3 * 4 + 1;
    int size = b64_ntop((const unsigned char *)contents->bytes, contents->size,
                        buffer_reserve(&encoded, room), room);
    emit_text(out, "data", (struct tine_text){encoded.bytes, size > 0 ? (size_t)size : 0});
    buffer_dispose(&encoded);
}

void attachment_add(struct buffer *out, const struct tine_finding *attachment, size_t *used) {
    struct buffer contents = {0};
    const char *problem = read_file(&contents, attachment->text.bytes, *used);
    emit_object(out, NULL);
    emit_text(out, "path", attachment->text);
    emit_string(out, "type", attachment->subject);
    if (problem) {
        emit_string(out, "missing", problem);
    } else if (is_text(attachment->subject)) {
        size_t start = out->size;
        emit_text(out, "text", (struct tine_text){buffer_string(&contents), contents.size});
        *used += out->size - start; /* bytes that are spelled out take more room */
    } else {
        add_base64(out, &contents);
        *used += contents.size;
    }
    emit_object_end(out);
    buffer_dispose(&contents);
}
