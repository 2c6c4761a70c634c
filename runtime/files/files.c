#include "runtime/files/files.h"

#include "runtime/assert/site.h"
#include "runtime/case/scope.h"
#include "runtime/support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <tine.h>
#include <unistd.h>

#define LARGEST_FILE ((size_t)2 << 30)

struct span files_keep(struct buffer *buffer) {
    size_t size = buffer->size;
    char *bytes = buffer_release(buffer);
    tine_defer(free, bytes);
    return (struct span){bytes, size};
}

void *tine_alloc(size_t size) {
    void *memory = calloc(size ? size : 1, 1);
    if (!memory) {
        site_misuse(NULL, "tine_alloc cannot get %zu bytes", size);
    }
    tine_defer(free, memory);
    return memory;
}

PRINTF_LIKE(1, 0) static char *format_text(const char *format, va_list arguments) {
    struct buffer text = {0};
    buffer_vformat(&text, format, arguments);
    return (char *)files_keep(&text).start;
}

char *tine_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text(format, arguments);
    va_end(arguments);
    return text;
}

static void make_parent(const char *path) {
    if (folder_make_parent(path) != 0) {
        site_misuse(NULL, "cannot make the folder for %s: %s", path, strerror(errno));
    }
}

const char *tine_tmp_file(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *name = format_text(format, arguments);
    va_end(arguments);
    const char *path = scope_format("%s/%s", tine_tmp_path(), name);
    make_parent(path);
    return path;
}

struct span files_read(tine_site site, const char *path) {
    struct buffer bytes = {0};
    tine_depends_on(path);
    if (file_read(&bytes, path, LARGEST_FILE) != 0) {
        const char *cause = errno == EFBIG ? "it is larger than 2 GiB" : strerror(errno);
        buffer_dispose(&bytes);
        site_misuse(site, "cannot read %s: %s", path, cause);
    }
    /* Give back the room that reading reserved, which is much for a small file. */
    bytes.capacity = bytes.size + 1;
    bytes.bytes = memory_resize(bytes.bytes, bytes.capacity, 1);
    return files_keep(&bytes);
}

void *tine_read_bytes(const char *path, size_t *size) {
    struct span bytes = files_read(NULL, path);
    *size = bytes.size;
    return (void *)bytes.start;
}

char *tine_read_file(const char *path) {
    size_t size = 0;
    char *text = tine_read_bytes(path, &size);
    if (strlen(text) < size) {
        site_misuse(NULL, "%s is not text: it has a NUL at [%zu]; use tine_read_bytes", path,
                    strlen(text));
    }
    return text;
}

/* In place, as a program would: whoever has the file open sees the change. */
const char *tine_write_bytes(const char *path, const void *bytes, size_t size) {
    make_parent(path);
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    bool is_written = fd >= 0 && file_write_all(fd, bytes, size) == 0;
    if (fd < 0 || close(fd) != 0 || !is_written) {
        site_misuse(NULL, "cannot write %s: %s", path, strerror(errno));
    }
    return path;
}

const char *tine_write_file(const char *path, const char *text) {
    return tine_write_bytes(path, text, strlen(text));
}

struct variable {
    const char *name;
    const char *value; /* NULL if it is not set */
};

static void set_variable(void *context) {
    const struct variable *variable = context;
    int status =
        variable->value ? setenv(variable->name, variable->value, true) : unsetenv(variable->name);
    if (status != 0) {
        site_misuse(NULL, "cannot set the variable \"%s\": %s", variable->name, strerror(errno));
    }
}

void tine_setenv(const char *name, const char *value) {
    const char *before = getenv(name);
    struct variable *saved = scope_alloc(sizeof *saved);
    *saved =
        (struct variable){scope_format("%s", name), before ? scope_format("%s", before) : NULL};
    set_variable(&(struct variable){name, value});
    tine_defer(set_variable, saved);
}
