#include "plugins/report/document.h"

#include "runtime/support/files.h"

#include <errno.h>
#include <string.h>

int document_check(const struct document *document, const struct tine_run *run) {
    const char *path = run->option(document->option);
    return path && *path ? 0 : run->fail("--%s needs the name of a file", document->option);
}

int document_settle(struct document *document, const struct tine_run *run) {
    if (spool_settle(&document->body) != 0) {
        return run->fail("cannot write a temporary file for %s: %s", run->option(document->option),
                         strerror(errno));
    }
    return 0;
}

static int write_document(struct document *document, const char *path) {
    struct replacement file;
    bool is_written = replacement_open(&file, path) == 0 &&
                      file_write_all(file.fd, document->head.bytes, document->head.size) == 0 &&
                      spool_copy(&document->body, file.fd) == 0 &&
                      file_write_all(file.fd, document->tail.bytes, document->tail.size) == 0;
    document->is_sent = file.draft.size == 0;
    return replacement_close(&file, is_written ? 0 : -1);
}

int document_save(struct document *document, const struct tine_run *run) {
    const char *path = run->option(document->option);
    int status = 0;
    if (!run->option("collect-only") && !document->is_sent && write_document(document, path) != 0) {
        status = run->fail("cannot write %s: %s", path, strerror(errno));
    }
    buffer_dispose(&document->head);
    buffer_dispose(&document->tail);
    return status;
}
