#include "runtime/platform/cxx_streams.h"

#include "runtime/platform/got.h"
#include "runtime/support/buffer.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>

#define FILEBUF "_ZNSt13basic_filebufIcSt11char_traitsIcEE"
#define WIDE_FILEBUF "_ZNSt13basic_filebufIwSt11char_traitsIwEE"
#define OPEN "4openEPKcSt13_Ios_Openmode"
#define CLOSE "5closeEv"

enum {
    PLACE_OF_SYNC = 6 /* among the virtual functions of a streambuf */
};

/* A std::filebuf or a std::wfilebuf. */
struct filebuf {
    int (*const *virtuals)(struct filebuf *);
};

static struct {
    void *(*open)(struct filebuf *, const char *, int);
    void *(*open_wide)(struct filebuf *, const char *, int);
    void *(*close)(struct filebuf *);
    void *(*close_wide)(struct filebuf *);
    void *(*construct_from)(struct filebuf *, struct filebuf *);
    void *(*assign_from)(struct filebuf *, struct filebuf *);
    void *(*swap)(struct filebuf *, struct filebuf *);
} original;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Those that may hold a file. A destructor closes too, so each of them is alive. */
static struct buffer known;

static void remember(struct filebuf *filebuf) {
    pthread_mutex_lock(&lock);
    buffer_add(&known, (void *)&filebuf, sizeof filebuf);
    pthread_mutex_unlock(&lock);
}

static void forget(const struct filebuf *filebuf) {
    pthread_mutex_lock(&lock);
    struct filebuf **all = (struct filebuf **)known.bytes;
    for (size_t i = known.size / sizeof *all; i-- > 0;) {
        if (all[i] == filebuf) {
            known.size -= sizeof *all;
            all[i] = all[known.size / sizeof *all];
        }
    }
    pthread_mutex_unlock(&lock);
}

static void *open_narrow(struct filebuf *filebuf, const char *path, int mode) {
    remember(filebuf);
    return original.open(filebuf, path, mode);
}

static void *open_wide(struct filebuf *filebuf, const char *path, int mode) {
    remember(filebuf);
    return original.open_wide(filebuf, path, mode);
}

static void *close_narrow(struct filebuf *filebuf) {
    forget(filebuf);
    return original.close(filebuf);
}

static void *close_wide(struct filebuf *filebuf) {
    forget(filebuf);
    return original.close_wide(filebuf);
}

static void construct_from(struct filebuf *filebuf, struct filebuf *source) {
    original.construct_from(filebuf, source);
    remember(filebuf);
}

static void *assign_from(struct filebuf *filebuf, struct filebuf *source) {
    original.assign_from(filebuf, source);
    remember(filebuf);
    return filebuf;
}

static void swap(struct filebuf *filebuf, struct filebuf *other) {
    original.swap(filebuf, other);
    remember(filebuf);
    remember(other);
}

static bool stay_synchronised(bool wish) {
    static bool was_parted;
    bool was_synchronised = !was_parted;
    was_parted |= !wish;
    return was_synchronised;
}

static const struct substitute {
    const char *name;
    void *function;
    void *original; /* where its address is kept, or NULL */
} substitutes[] = {
    {FILEBUF OPEN, (void *)open_narrow, &original.open},
    {WIDE_FILEBUF OPEN, (void *)open_wide, &original.open_wide},
    {FILEBUF CLOSE, (void *)close_narrow, &original.close},
    {WIDE_FILEBUF CLOSE, (void *)close_wide, &original.close_wide},
    {FILEBUF "C1EOS2_", (void *)construct_from, &original.construct_from},
    {FILEBUF "C2EOS2_", (void *)construct_from, &original.construct_from},
    {FILEBUF "aSEOS2_", (void *)assign_from, &original.assign_from},
    {FILEBUF "4swapERS2_", (void *)swap, &original.swap},
    {"_ZNSt8ios_base15sync_with_stdioEb", (void *)stay_synchronised, NULL},
};

/* libstdc++ has thousands of slots, and a sanitizer's strcmp() is slow. */
static bool is_named(const struct got_slot *slot, const char *name) {
    const char *next = slot->name;
    for (; *name && *next == *name; name++) {
        next++;
    }
    return *next == *name;
}

static void substitute(const struct got_slot *slot, void *error) {
    for (size_t i = 0; i < COUNT_OF(substitutes); i++) {
        if (is_named(slot, substitutes[i].name) && *slot->address != substitutes[i].function &&
            got_write(slot->address, substitutes[i].function) != 0) {
            *(int *)error = errno;
        }
    }
}

/* In a library that binds its own calls, a buffer could be destroyed unseen. */
static bool take_originals(const struct link_map *object) {
    bool is_usable =
        object_may_define(object, WIDE_FILEBUF CLOSE) && got_has_slot(object, FILEBUF CLOSE);
    for (size_t i = 0; is_usable && i < COUNT_OF(substitutes); i++) {
        void *address = object_own_symbol(object, substitutes[i].name);
        is_usable = address != NULL;
        if (substitutes[i].original) {
            memcpy(substitutes[i].original, (void *)&address, sizeof address);
        }
    }
    return is_usable;
}

static bool uses_substitutes(const struct link_map *object) {
    for (size_t i = 0; i < COUNT_OF(substitutes); i++) {
        if (object_may_use(object, substitutes[i].name)) {
            return true;
        }
    }
    return false;
}

static const struct link_map *last_watched_for_good;

int cxx_streams_watch(void) {
    static bool has_originals;
    const struct link_map *first =
        last_watched_for_good ? object_next(last_watched_for_good) : object_first();
    for (const struct link_map *object = first; object && !has_originals;
         object = object_next(object)) {
        has_originals = take_originals(object);
    }
    int error = 0;
    for (const struct link_map *object = first; object && has_originals;
         object = object_next(object)) {
        if (uses_substitutes(object)) {
            got_visit(object, NULL, substitute, &error);
        }
    }
    errno = error ? error : errno;
    return error ? -1 : 0;
}

int cxx_streams_watch_for_good(void) {
    int status = cxx_streams_watch();
    last_watched_for_good = object_last();
    return status;
}

void cxx_streams_flush(void) {
    if (known.size == 0) {
        return;
    }
    pthread_mutex_lock(&lock);
    struct filebuf **all = (struct filebuf **)known.bytes;
    for (size_t i = 0; i < known.size / sizeof *all; i++) {
        (void)all[i]->virtuals[PLACE_OF_SYNC](all[i]);
    }
    pthread_mutex_unlock(&lock);
}
