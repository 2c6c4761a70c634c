#include "plugins/coverage/gather.h"

#include "plugins/coverage/notes.h"
#include "runtime/support/files.h"

#include <errno.h>
#include <fts.h>
#include <libgen.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

struct dated_file {
    const char *path;
    time_t modified;
};

typedef LIST(struct dated_file) dated_files;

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

static const char *stem_of(struct arena *arena, const char *path) {
    return arena_copy(arena, path, (size_t)(strrchr(path, '.') - path));
}

/* Returns whether any of them is new. */
static bool add_sources(struct gathering *gathering, const struct notes *notes) {
    size_t earlier = gathering->sources.count;
    for (size_t i = 0; i < notes->sources.count; i++) {
        const char *source = notes->sources.items[i];
        if (text_starts_with(source, gathering->measured) &&
            !map_get(&gathering->source_set, source)) {
            map_set(gathering->arena, &gathering->source_set, source, gathering);
            LIST_ADD(gathering->arena, &gathering->sources, source);
        }
    }
    return gathering->sources.count > earlier;
}

/* Without counts, gcov takes it that no line has run. */
static int add_to_group(struct gathering *gathering, const struct notes *notes,
                        const char *counts_path) {
    struct arena *arena = gathering->arena;
    struct group wanted = {.gcov = notes_gcov(arena, notes), .compiled_in = notes->compiled_in};
    const char *stem = arena_format(arena, "%s%s", folder_of_group(gathering, wanted),
                                    stem_of(arena, notes->path));
    if (folder_make_parent(stem) != 0 ||
        symlink(notes->path, arena_format(arena, "%s.gcno", stem)) != 0) {
        return -1;
    }
    return counts_path ? symlink(counts_path, arena_format(arena, "%s.gcda", stem)) : 0;
}

/* The top of the build that made the notes, or else their own folder. */
static const char *build_of(struct arena *arena, const char *notes_path) {
    static const char *const marks[] = {"CMakeCache.txt", "meson-info", "config.status"};
    for (char *folder = arena_string(arena, notes_path); !text_equal(folder, "/");) {
        folder = dirname(folder);
        for (size_t i = 0; i < COUNT_OF(marks); i++) {
            if (access(arena_format(arena, "%s/%s", folder, marks[i]), F_OK) == 0) {
                return folder;
            }
        }
    }
    return dirname(arena_string(arena, notes_path));
}

static int add_counts(struct gathering *gathering, const char *counts_path) {
    struct arena *arena = gathering->arena;
    const char *usual = counts_path + strlen(gathering->counts);
    const char *notes_path = arena_format(arena, "%s.gcno", stem_of(arena, usual));
    struct notes notes;
    if (!notes_read(&notes, arena, notes_path, gathering->root) ||
        !notes_fit_counts(&notes, counts_path)) {
        LIST_ADD(arena, &gathering->lost_notes, notes_path);
        return 0;
    }
    const char *build = add_sources(gathering, &notes) ? build_of(arena, notes_path) : NULL;
    if (build && !string_list_has(gathering->builds, build)) {
        LIST_ADD(arena, &gathering->builds, build);
    }
    return add_to_group(gathering, &notes, counts_path);
}

int gather_counts(struct gathering *gathering) {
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

/* The measured folder, the root and the builds, less those that lie in another of them. */
static string_list places_to_search(const struct gathering *gathering) {
    struct arena *arena = gathering->arena;
    string_list wanted = gathering->builds;
    LIST_ADD(arena, &wanted, gathering->root);
    LIST_ADD(arena, &wanted, gathering->measured);
    string_list real = {0};
    for (size_t i = 0; i < wanted.count; i++) {
        char path[PATH_MAX];
        if (realpath(wanted.items[i], path)) {
            LIST_ADD(arena, &real, arena_format(arena, "%s/", path));
        }
    }
    LIST_SORT(&real, text_order);
    string_list places = {0};
    for (size_t i = 0; i < real.count; i++) {
        if (places.count == 0 || !text_starts_with(real.items[i], places.items[places.count - 1])) {
            LIST_ADD(arena, &places, real.items[i]);
        }
    }
    return places;
}

/* Build systems try the compiler, with the project's flags, in folders of their own. */
static bool is_passed_over(const FTSENT *folder) {
    bool is_of_cmake = folder->fts_level > 0 && !text_ends_with(folder->fts_name, ".dir") &&
                       text_equal(folder->fts_parent->fts_name, "CMakeFiles");
    return is_of_cmake || TEXT_MATCHES_ANY(text_equal, folder->fts_name, "meson-private", ".git");
}

static void meet_file(struct gathering *gathering, const char *path, dated_files *notes) {
    struct arena *arena = gathering->arena;
    struct stat status;
    if (text_ends_with(path, ".gcno") && stat(path, &status) == 0) {
        LIST_ADD(arena, notes, (struct dated_file){arena_string(arena, path), status.st_mtime});
    } else if (text_starts_with(path, gathering->measured) &&
               TEXT_MATCHES_ANY(text_ends_with, path, ".c", ".cc", ".cpp", ".cxx")) {
        LIST_ADD(arena, &gathering->present, arena_string(arena, path));
    }
}

/* A folder that cannot be read holds nothing that this user has built. */
static int search(struct gathering *gathering, const char *place, dated_files *notes) {
    FTS *walk =
        fts_open((char *[]){(char *)place, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT, NULL);
    if (!walk) {
        return -1;
    }
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_D && is_passed_over(entry)) {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_F || entry->fts_info == FTS_NSOK) {
            meet_file(gathering, entry->fts_path, notes);
        }
    }
    return fts_close(walk);
}

static int newest_first(const void *left_item, const void *right_item) {
    const struct dated_file *left = left_item;
    const struct dated_file *right = right_item;
    if (left->modified != right->modified) {
        return left->modified > right->modified ? -1 : 1;
    }
    return strcmp(left->path, right->path);
}

static bool was_counted(const struct gathering *gathering, const char *notes_path) {
    const char *stem = stem_of(gathering->arena, notes_path);
    return access(arena_format(gathering->arena, "%s%s.gcda", gathering->counts, stem), F_OK) == 0;
}

/* One build may compile a source twice, with other definitions. */
static bool is_part_of_run(const struct gathering *gathering, const struct notes *notes,
                           time_t modified) {
    for (size_t i = 0; i < notes->sources.count; i++) {
        struct stat status;
        if (stat(notes->sources.items[i], &status) != 0 || status.st_mtime > modified) {
            return false;
        }
    }
    return string_list_has(gathering->builds, build_of(gathering->arena, notes->path));
}

/* Another build of a source may have other lines, so one is taken: the run's, or the newest. */
int gather_unloaded(struct gathering *gathering) {
    dated_files found = {0};
    string_list places = places_to_search(gathering);
    for (size_t i = 0; i < places.count; i++) {
        if (search(gathering, places.items[i], &found) != 0) {
            return -1;
        }
    }
    LIST_SORT(&found, newest_first);
    for (size_t i = 0; i < found.count; i++) {
        struct dated_file file = found.items[i];
        struct notes notes;
        if (was_counted(gathering, file.path) ||
            !notes_read(&notes, gathering->arena, file.path, gathering->root) ||
            notes.lacks_source) {
            continue;
        }
        bool is_wanted =
            add_sources(gathering, &notes) || is_part_of_run(gathering, &notes, file.modified);
        if (is_wanted && add_to_group(gathering, &notes, NULL) != 0) {
            return -1;
        }
    }
    return 0;
}
