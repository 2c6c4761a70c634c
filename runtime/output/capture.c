#include "runtime/assert/printed.h"
#include "runtime/files/files.h"
#include "runtime/output/fixtures.h"
#include "runtime/output/tap.h"

#include <errno.h>
#include <tine.h>

struct tine_capture {
    struct tap tap;
};

static void close_capture(void *context) {
    struct tine_capture *capture = context;
    tap_close(&capture->tap);
}

struct tine_capture *capture_of_case(void) {
    static struct tine_capture capture = {.tap = {.reads_out = true}};
    if (!capture.tap.is_open) {
        tap_open(&capture.tap);
        tine_defer(close_capture, &capture);
    }
    return &capture;
}

struct tine_printed tine_capture_read(struct tine_capture *capture) {
    int saved_errno = errno;
    struct buffer taken[STREAM_COUNT];
    tap_take(&capture->tap, taken);
    struct span out = files_keep(&taken[STREAM_OUT]);
    struct span err = files_keep(&taken[STREAM_ERR]);
    printed_note(out);
    printed_note(err);
    errno = saved_errno;
    return (struct tine_printed){out.start, err.start, out.size, err.size};
}
