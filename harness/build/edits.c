#include "harness/build/edits.h"

#include "harness/collect/directives.h"
#include "harness/collect/inventory.h"
#include "harness/collect/project.h"
#include "runtime/platform/file_times.h"
#include "runtime/support/clock.h"
#include "runtime/support/files.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"

#include <fts.h>
#include <stdlib.h>
#include <sys/param.h>

/* A file may be dated this much too early. */
#define CLOCK_TICK (4 * MILLISECOND)

/* Most linkers spend longer than the first on its output. Copies take less than the others. */
#define LINKING MILLISECOND
#define COPYING_A_BINARY (3 * MILLISECOND)
#define COPYING_A_FILE (20 * MILLISECOND)
#define COPYING_A_PROJECT (5000 * MILLISECOND)

/* A copy goes from one file to the next in less. */
#define PAUSE (100 * MILLISECOND)

struct period {
    int64_t start;
    int64_t end;
};

typedef LIST(struct period) period_list;

static bool are_new_and_unread(string_list sources, struct file_times binary) {
    for (size_t i = 0; i < sources.count; i++) {
        struct file_times source = file_times_of(sources.items[i]);
        bool was_read = source.changed < source.accessed && source.accessed <= binary.born;
        if (was_read || source.changed <= binary.born - COPYING_A_PROJECT) {
            return false;
        }
    }
    return true;
}

/* Some linkers are as quick as a copy. But a copy's sources are new, and no compiler has read them.
 * A lone source shows neither once it is replaced, so there the time is taken strictly. */
static bool seems_copied(const struct ingredients *ingredients) {
    struct file_times binary = file_times_of(ingredients->binary);
    /* GNU ld, the slowest, changes the mode of its output after writing it. A copy does not. */
    int64_t writing = binary.changed == binary.modified ? COPYING_A_BINARY : LINKING;
    bool is_lone = ingredients->paths.count + ingredients->guesses.count <= 1;
    return binary.changed - binary.born < (is_lone ? LINKING : writing + CLOCK_TICK) &&
           are_new_and_unread(ingredients->paths, binary) &&
           are_new_and_unread(ingredients->guesses, binary);
}

static bool is_copy(const struct ingredients *ingredients) {
    static struct map answers;
    bool *answer = NULL;
    if (MAP_MAKE(&answer, lasting, &answers, ingredients->binary)) {
        *answer =
            ingredients->is_placed ? ingredients->move.from != NULL : seems_copied(ingredients);
    }
    return *answer;
}

/* A file that was made long before its last change was not being written all that time. */
static struct period writing_of(struct file_times file) {
    bool is_new = file.changed - file.born < COPYING_A_PROJECT;
    return (struct period){is_new ? file.born : file.changed, file.changed};
}

static int compare_starts(const void *left, const void *right) {
    const struct period *a = left;
    const struct period *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

/* Of all files, in order. What cannot be read leaves a pause, which errs towards stale. */
static period_list writings_under(const char *folder) {
    period_list writings = {0};
    char *roots[] = {arena_string(lasting, folder), NULL};
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, NULL);
    if (!tree) {
        return writings;
    }
    for (const FTSENT *entry; (entry = fts_read(tree));) {
        LIST_ADD(lasting, &writings, writing_of(file_times_of(entry->fts_path)));
    }
    fts_close(tree);
    if (writings.count > 0) {
        qsort(writings.items, writings.count, sizeof *writings.items, compare_starts);
    }
    return writings;
}

/* The periods in which files were written without a pause. */
static period_list bursts_of(period_list writings) {
    period_list bursts = {0};
    for (size_t i = 0; i < writings.count; i++) {
        struct period *last = bursts.count > 0 ? &bursts.items[bursts.count - 1] : NULL;
        if (last && writings.items[i].start < last->end + PAUSE) {
            last->end = MAX(last->end, writings.items[i].end);
        } else {
            LIST_ADD(lasting, &bursts, writings.items[i]);
        }
    }
    return bursts;
}

static bool has_pause(const struct settings *settings, struct period period) {
    if (period.end - period.start < PAUSE) {
        return false;
    }
    static period_list bursts;
    if (bursts.count == 0) {
        bursts = bursts_of(writings_under(project_folder(settings)));
    }
    for (size_t i = 0; i < bursts.count; i++) {
        if (bursts.items[i].start <= period.start && period.end <= bursts.items[i].end) {
            return false;
        }
    }
    return true;
}

/* Of all the project's sources, since a binary that lacks their names may show only the newer. */
static int64_t first_arrival(const struct settings *settings) {
    static int64_t first;
    if (first == 0) {
        string_list sources = inventory_of(settings)->sources;
        for (size_t i = 0; i < sources.count; i++) {
            int64_t time = ingredient_time(sources.items[i]);
            first = i == 0 ? time : MIN(first, time);
        }
    }
    return first;
}

/* An editor that replaces a file makes it look like a new arrival. But it does so after the binary
 * has been used, or after the copy has come to an end. Sources may be copied in a step of their
 * own, so a pause before the first of them tells nothing. */
static bool arrived_with(const struct settings *settings, const char *source,
                         struct file_times binary) {
    struct file_times times = file_times_of(source);
    bool is_rewritten = times.born != 0 && llabs(times.modified - times.born) >= COPYING_A_FILE;
    bool is_late = times.modified >= binary.changed + COPYING_A_PROJECT;
    bool follows_use = binary.changed < binary.accessed && binary.accessed < times.modified;
    if (is_rewritten || is_late || follows_use) {
        return false;
    }
    int64_t start = MAX(binary.changed, first_arrival(settings));
    return !has_pause(settings, (struct period){start, times.modified});
}

bool source_is_edited(const struct settings *settings, const char *source, const char *built,
                      const struct ingredients *ingredients) {
    if (ingredient_time(source) <= ingredient_time(built)) {
        return false;
    }
    if (!is_copy(ingredients)) {
        return true;
    }
    struct file_times binary = file_times_of(built);
    struct move back = {ingredients->move.to, ingredients->move.from};
    const char *original = move_apply(back, source);
    /* The original decides if it is still as it was. */
    if (!text_equal(original, source) && file_times_of(original).modified <= binary.modified) {
        return !files_are_same(original, source, LARGEST_SOURCE);
    }
    return !arrived_with(settings, source, binary);
}
