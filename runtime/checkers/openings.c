#include "runtime/checkers/openings.h"

#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/run_options.h"
#include "runtime/checkers/checkers.h"
#include "runtime/protocol/sweep.h"
#include "runtime/support/arena.h"

#include <pthread.h>
#include <unistd.h>

struct opening {
    int descriptor;
    const char *function; /* NULL if it is excused */
    dev_t device;
    ino_t inode;
    struct trace trace;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct arena memory;
static LIST(struct opening *) openings; /* by descriptor, with gaps */

static void keep(const struct opening *opening) {
    size_t index = (size_t)opening->descriptor;
    pthread_mutex_lock(&lock);
    while (openings.count <= index) {
        LIST_ADD(&memory, &openings, NULL);
    }
    if (!openings.items[index]) {
        openings.items[index] = ARENA_NEW(&memory, struct opening);
    }
    *openings.items[index] = *opening;
    pthread_mutex_unlock(&lock);
}

static bool are_wanted(void) {
    return run_options.flags & RUN_CHECK_DESCRIPTORS || current.order.flags & ORDER_SWEEPS;
}

/* What takes the place of a standard stream is meant to stay. */
void openings_note(int descriptor, const char *function) {
    struct stat status;
    if (descriptor <= STDERR_FILENO || !are_wanted() || !case_is_own_process() ||
        fstat(descriptor, &status) != 0) {
        return;
    }
    struct opening opening = {descriptor, NULL, status.st_dev, status.st_ino, {0}};
    if (current.phase == TINE_BODY && !checkers_are_excusing()) {
        opening.function = function;
        trace_capture(&opening.trace);
    }
    keep(&opening);
}

/* Its number may have gone to something that was opened out of our sight. */
static bool is_left_open(const struct opening *opening) {
    struct stat status;
    return opening && opening->function && fstat(opening->descriptor, &status) == 0 &&
           status.st_dev == opening->device && status.st_ino == opening->inode;
}

bool openings_is_others(int descriptor) {
    struct stat status;
    if (fstat(descriptor, &status) != 0) {
        return false;
    }
    pthread_mutex_lock(&lock);
    bool is_own = (size_t)descriptor < openings.count && is_left_open(openings.items[descriptor]);
    pthread_mutex_unlock(&lock);
    return !is_own;
}

static bool has_same_origin(const struct opening *left, const struct opening *right) {
    return left && left->trace.count == right->trace.count &&
           memcmp(left->trace.addresses, right->trace.addresses, sizeof left->trace.addresses) == 0;
}

bool openings_conclude(bool is_charged) {
    const struct opening *latest = NULL;
    for (size_t i = 0; i < openings.count; i++) {
        const struct opening *opening = openings.items[i];
        if (!is_left_open(opening)) {
            continue;
        }
        if (is_charged && !has_same_origin(latest, opening)) {
            journal_add(&(struct entry){.kind = TINE_SANITIZER, .trace = &opening->trace},
                        DESCRIPTOR_LEAK ": %s opened it here", opening->function);
        }
        latest = opening;
    }
    if (openings.count > 0) {
        arena_dispose(&memory);
        memory = (struct arena){0};
        openings.items = NULL;
        openings.count = 0;
    }
    return latest != NULL;
}
