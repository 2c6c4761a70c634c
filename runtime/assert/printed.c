#include "runtime/assert/printed.h"

#include "runtime/case/scope.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <tine.h>

struct printed_output {
    struct span bytes;
    struct printed_output *earlier;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* for adding */
static struct printed_output *_Atomic latest;

static void forget(void *output) {
    latest = ((struct printed_output *)output)->earlier;
}

void printed_note(struct span output) {
    if (output.size == 0 || !memchr(output.start, '\0', output.size)) {
        return;
    }
    pthread_mutex_lock(&lock);
    struct printed_output *added = scope_alloc(sizeof *added);
    *added = (struct printed_output){output, latest};
    latest = added;
    tine_defer(forget, added);
    pthread_mutex_unlock(&lock);
}

size_t printed_size_with_nuls(const char *text) {
    const struct printed_output *output = latest;
    while (output && output->bytes.start != text) {
        output = output->earlier;
    }
    return output ? output->bytes.size : 0;
}
