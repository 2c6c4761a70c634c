#include "runtime/output/tap.h"

#include "runtime/assert/site.h"
#include "runtime/case/case.h"
#include "runtime/case/run_options.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct tap *taps;

/* Under -s the streams bypass the keeper, so they are led through it for a while. */
static struct detour {
    int usual;
    int ends[2];
} detours[STREAM_COUNT];

static bool needs_detour(void) {
    return run_options.flags & RUN_NO_CAPTURE;
}

static int descriptor_of(int stream) {
    return stream == STREAM_OUT ? STDOUT_FILENO : STDERR_FILENO;
}

/* The helpers from here on return 0 or an errno. */
static int ask(enum slate_request request) {
    /* A stream that cannot be written has nothing for us. */
    (void)fflush(stdout);
    (void)fflush(stderr);
    slate_ask(request);
    int error = slate->parcels[STREAM_OUT].error;
    return error ? error : slate->parcels[STREAM_ERR].error;
}

static int start_detoured(void) {
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        struct detour *detour = &detours[stream];
        detour->usual = fcntl(descriptor_of(stream), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        if (detour->usual < 0 || pipe2(detour->ends, O_CLOEXEC) != 0) {
            return errno;
        }
        slate->parcels[stream].relay = detour->ends[0];
    }
    int error = ask(REQUEST_START_RECORDING);
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        if (!error && dup2(detours[stream].ends[1], descriptor_of(stream)) < 0) {
            error = errno;
        }
        close(detours[stream].ends[0]);
        close(detours[stream].ends[1]);
    }
    return error;
}

static void stop(void) {
    for (int stream = 0; needs_detour() && stream < STREAM_COUNT; stream++) {
        /* If the case has closed our copy, there is no way back to give it. */
        (void)dup2(detours[stream].usual, descriptor_of(stream));
        close(detours[stream].usual);
    }
    slate_ask(REQUEST_STOP_RECORDING);
}

static void deliver(int stream) {
    const struct parcel *parcel = &slate->parcels[stream];
    for (struct tap *tap = taps; tap; tap = tap->next) {
        if (stream == STREAM_ERR || tap->reads_out) {
            buffer_add(&tap->unread[stream], parcel->bytes, MIN(parcel->size, PARCEL_CAPACITY));
        }
    }
}

static int fetch_parcels(void) {
    int error = ask(REQUEST_PARCELS);
    for (int stream = 0; !error && stream < STREAM_COUNT; stream++) {
        deliver(stream);
    }
    return error;
}

/* Only what was waiting at the first look, since another thread may print without end. */
static int fetch(void) {
    int error = fetch_parcels();
    size_t waiting = MAX(slate->parcels[STREAM_OUT].waiting, slate->parcels[STREAM_ERR].waiting);
    for (size_t fetched = 0; !error && fetched < waiting; fetched += PARCEL_CAPACITY) {
        error = fetch_parcels();
    }
    return error;
}

static void enter(void) {
    if (!slate || !case_is_own_process()) {
        site_misuse(NULL, "only the case's own process can read its output and warnings");
    }
    pthread_mutex_lock(&lock);
}

static void leave(int error) {
    pthread_mutex_unlock(&lock);
    if (error == EFBIG) {
        site_misuse(NULL, "more than %d MiB was printed between two reads of the output",
                    LARGEST_RECORDING >> 20);
    }
    if (error) {
        site_misuse(NULL, "cannot capture the output: %s", strerror(error));
    }
}

static int start(void) {
    return needs_detour() ? start_detoured() : ask(REQUEST_START_RECORDING);
}

void tap_open(struct tap *tap) {
    enter();
    int error = taps ? fetch() : start();
    if (!error) {
        tap->is_open = true;
        tap->next = taps;
        taps = tap;
    }
    leave(error);
}

void tap_take(struct tap *tap, struct buffer taken[STREAM_COUNT]) {
    enter();
    int error = fetch();
    if (!error) {
        memcpy(taken, tap->unread, sizeof tap->unread);
        memset(tap->unread, 0, sizeof tap->unread);
    }
    leave(error);
}

void tap_close(struct tap *tap) {
    if (!tap->is_open) {
        return;
    }
    enter();
    struct tap **link = &taps;
    while (*link != tap) {
        link = &(*link)->next;
    }
    *link = tap->next;
    tap->is_open = false;
    buffer_dispose(&tap->unread[STREAM_OUT]);
    buffer_dispose(&tap->unread[STREAM_ERR]);
    if (!taps) {
        stop();
    }
    leave(0);
}
