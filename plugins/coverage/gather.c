#include "plugins/coverage/gather.h"

#include "runtime/support/files.h"
#include "runtime/support/text.h"

#include "runtime/platform/subprocess.h"
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Both kinds of file start with a magic word, a version and a stamp. */
enum {
    VERSION_AT = 4,
    HEADER_SIZE = 12,
    START_SIZE = 8192
};

struct start {
    char bytes[START_SIZE + 1];
    size_t size;
};

static bool read_start(struct start *out, const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = fd < 0 ? -1 : read(fd, out->bytes, START_SIZE);
    if (fd >= 0) {
        close(fd);
    }
    out->size = got > 0 ? (size_t)got : 0;
    out->bytes[out->size] = '\0';
    return out->size >= HEADER_SIZE;
}

static bool is_of_type(const char *path, mode_t type) {
    struct stat status;
    return stat(path, &status) == 0 && (status.st_mode & S_IFMT) == type;
}

/* gcc 12.2 writes "B22*", last letter first. clang passes itself off as 4.8 or as 11.1, and the
 * real 11.1 is a format that llvm-cov reads. */
static const char *gcov_for(struct arena *arena, const struct start *notes) {
    const char *version = notes->bytes + VERSION_AT;
    if (version[3] < 'A' || memcmp(version, "*11B", strlen("*11B")) == 0) {
        return "llvm-cov gcov";
    }
    const char *own = arena_format(arena, "gcov-%d", (version[3] - 'A') * 10 + version[2] - '0');
    return subprocess_find(arena, own, getenv("PATH"), NULL) ? own : "gcov";
}

static bool holds_file(struct arena *arena, const char *folder, const char *name) {
    return is_of_type(arena_format(arena, "%s/%s", folder, name), S_IFREG);
}

/* The nearest folder above the notes from which `name` is a file. */
static const char *search_for(const struct gathering *gathering, const char *notes_path,
                              const char *name) {
    struct arena *arena = gathering->arena;
    for (char *folder = arena_string(arena, notes_path); !text_equal(folder, "/");) {
        folder = dirname(folder);
        if (holds_file(arena, folder, name)) {
            return folder;
        }
    }
    return NULL;
}

/* The notes' layout differs by compiler and version, but their strings are plain to see: gcc's name
 * the compiler's folder first, and then both name a function and its source. */
static const char *compiled_in(const struct gathering *gathering, const char *notes_path,
                               const struct start *notes) {
    const char *end = notes->bytes + notes->size;
    for (const char *text = notes->bytes + HEADER_SIZE; text < end; text += strlen(text) + 1) {
        if (text[0] == '/' && text[1] != '\0' && is_of_type(text, S_IFDIR)) {
            return arena_string(gathering->arena, text);
        }
        if (text[0] == '/' && is_of_type(text, S_IFREG)) {
            break;
        }
        const char *folder = strchr(text, '.') ? search_for(gathering, notes_path, text) : NULL;
        if (folder) {
            return folder;
        }
    }
    return gathering->root;
}

static const char *folder_of_group(struct gathering *gathering, struct group wanted) {
    for (size_t i = 0; i < gathering->groups.count; i++) {
        const struct group *group = &gathering->groups.items[i];
        if (text_equal(group->gcov, wanted.gcov) &&
            text_equal(group->compiled_in, wanted.compiled_in)) {
            return group->folder;
        }
    }
    wanted.folder =
        arena_format(gathering->arena, "%s/group-%zu", gathering->scratch, gathering->groups.count);
    LIST_ADD(gathering->arena, &gathering->groups, wanted);
    return wanted.folder;
}

static int add_counts(struct gathering *gathering, const char *counts_path) {
    struct arena *arena = gathering->arena;
    const char *usual = counts_path + strlen(gathering->counts);
    const char *stem = arena_copy(arena, usual, strlen(usual) - strlen(".gcda"));
    const char *notes_path = arena_format(arena, "%s.gcno", stem);
    struct start counts;
    struct start notes;
    if (!read_start(&counts, counts_path) || !read_start(&notes, notes_path) ||
        memcmp(counts.bytes + VERSION_AT, notes.bytes + VERSION_AT, HEADER_SIZE - VERSION_AT) !=
            0) {
        LIST_ADD(arena, &gathering->lost_notes, notes_path);
        return 0;
    }
    const char *folder = folder_of_group(
        gathering, (struct group){.gcov = gcov_for(arena, &notes),
                                  .compiled_in = compiled_in(gathering, notes_path, &notes)});
    const char *counts_link = arena_format(arena, "%s%s.gcda", folder, stem);
    if (folder_make_parent(counts_link) != 0 || symlink(counts_path, counts_link) != 0) {
        return -1;
    }
    return symlink(notes_path, arena_format(arena, "%s%s.gcno", folder, stem));
}

int gather(struct gathering *gathering) {
    FTS *walk =
        fts_open((char *[]){(char *)gathering->counts, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!walk) {
        return -1;
    }
    int status = 0;
    for (const FTSENT *entry; status == 0 && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_F && text_ends_with(entry->fts_name, ".gcda")) {
            status = add_counts(gathering, arena_string(gathering->arena, entry->fts_path));
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS ||
                   entry->fts_info == FTS_ERR) {
            errno = entry->fts_errno;
            status = -1;
        }
    }
    int cause = errno;
    fts_close(walk);
    errno = cause;
    return status;
}
