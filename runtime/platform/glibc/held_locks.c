#include "runtime/platform/held_locks.h"

#include "runtime/platform/got.h"
#include "runtime/support/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <threads.h>

enum {
    /* Of a mutex's kind. The higher bits are for sharing between processes, and for elision. */
    KIND_MASK = 0x7f
};

static atomic_int held;
static const struct link_map *first_watched; /* NULL if no object uses these locks */

/* C11's mutex is the same thing under another name. */
static int knows_owner(const void *mutex) {
    int kind = ((const pthread_mutex_t *)mutex)->__data.__kind & KIND_MASK;
    return kind != PTHREAD_MUTEX_NORMAL && kind != PTHREAD_MUTEX_ADAPTIVE_NP;
}

typedef const struct timespec *deadline;

/* Each function, its parameters and arguments, and what its success adds to the count. */
#define WATCHED(X)                                                                               \
    X(pthread_mutex_lock, (pthread_mutex_t * a), (a), knows_owner(a))                            \
    X(pthread_mutex_trylock, (pthread_mutex_t * a), (a), knows_owner(a))                         \
    X(pthread_mutex_timedlock, (pthread_mutex_t * a, deadline b), (a, b), knows_owner(a))        \
    X(pthread_mutex_clocklock, (pthread_mutex_t * a, clockid_t b, deadline c), (a, b, c),        \
      knows_owner(a))                                                                            \
    X(pthread_mutex_unlock, (pthread_mutex_t * a), (a), -knows_owner(a))                         \
    X(mtx_lock, (mtx_t * a), (a), knows_owner(a))                                                \
    X(mtx_trylock, (mtx_t * a), (a), knows_owner(a))                                             \
    X(mtx_timedlock, (mtx_t * a, deadline b), (a, b), knows_owner(a))                            \
    X(mtx_unlock, (mtx_t * a), (a), -knows_owner(a))                                             \
    X(pthread_rwlock_wrlock, (pthread_rwlock_t * a), (a), 1)                                     \
    X(pthread_rwlock_trywrlock, (pthread_rwlock_t * a), (a), 1)                                  \
    X(pthread_rwlock_timedwrlock, (pthread_rwlock_t * a, deadline b), (a, b), 1)                 \
    X(pthread_rwlock_clockwrlock, (pthread_rwlock_t * a, clockid_t b, deadline c), (a, b, c), 1) \
    X(pthread_rwlock_unlock, (pthread_rwlock_t * a), (a), -(a->__data.__cur_writer != 0))

/* The lock is looked at first, since another thread may destroy it once it is free. */
#define DEFINE_WATCHER(name, parameters, arguments, change) \
    static int watch_##name parameters {                    \
        int step = change;                                  \
        int result = name arguments;                        \
        if (step != 0 && result == 0) {                     \
            held += step;                                   \
        }                                                   \
        return result;                                      \
    }
WATCHED(DEFINE_WATCHER)

#define LIST_WATCHER(name, ...) GOT_CHANGE(name, watch_##name),
#define LIST_ORIGINAL(name, ...) {(void *)watch_##name, (void *)(name), NULL},
static const struct got_change watchers[] = {WATCHED(LIST_WATCHER)};
static const struct got_change originals[] = {WATCHED(LIST_ORIGINAL)};

int held_locks_watch(const struct link_map *first) {
    held = 0;
    int count = got_replace_from(first, watchers, COUNT_OF(watchers));
    first_watched = count != 0 ? first : NULL;
    return MIN(count, 0);
}

int held_locks_unwatch(void) {
    if (got_replace_from(first_watched, originals, COUNT_OF(originals)) < 0) {
        return -1;
    }
    int count = held;
    return MAX(count, 0);
}
