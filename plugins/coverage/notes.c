#include "plugins/coverage/notes.h"

#include "runtime/platform/subprocess.h"
#include "runtime/support/files.h"

#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <unistd.h>

enum {
    LARGEST_NOTES = 1 << 30,
    WORD = sizeof(uint32_t),
    TAG_FUNCTION = 0x01000000
};

struct reader {
    struct arena *arena;
    const char *next;
    size_t left;
    size_t unit; /* of lengths, in bytes */
};

/* gcc 12.2 writes "B22*", last letter first, and 4.8 wrote "408*". */
static int major_version(const struct notes *notes) {
    const char *version = notes->header.version;
    return version[3] < 'A' ? version[3] - '0' : (version[3] - 'A') * 10 + version[2] - '0';
}

/* Past the end of the file, a part is cut short. */
static struct reader take(struct reader *reader, size_t size) {
    struct reader part = *reader;
    part.left = size < reader->left ? size : reader->left;
    reader->next += part.left;
    reader->left -= part.left;
    return part;
}

static uint32_t take_word(struct reader *reader) {
    uint32_t word = 0;
    struct reader part = take(reader, sizeof word);
    memcpy(&word, part.next, part.left);
    return word;
}

/* A string or a record, after its length. */
static struct reader take_sized(struct reader *reader) {
    size_t length = take_word(reader);
    return take(reader, length * reader->unit);
}

static const char *take_source_of_function(struct reader *record, int version) {
    take(record, (size_t)3 * WORD);        /* its number and checksums */
    take_sized(record);                    /* its name */
    take(record, version >= 8 ? WORD : 0); /* whether the compiler made it up */
    struct reader name = take_sized(record);
    return arena_copy(record->arena, name.next, name.left);
}

/* Returns the sources as the compiler was given them. */
static string_list read_records(struct notes *notes, struct reader reader) {
    int version = major_version(notes);
    reader.unit = version >= 12 ? 1 : WORD;
    take(&reader, sizeof notes->header + (version >= 12 ? WORD : 0));
    struct reader folder = version >= 9 ? take_sized(&reader) : take(&reader, 0);
    notes->compiled_in = arena_copy(reader.arena, folder.next, folder.left);
    take(&reader, version >= 8 ? WORD : 0);

    string_list names = {0};
    while (reader.left > 0) {
        uint32_t tag = take_word(&reader);
        struct reader record = take_sized(&reader);
        const char *name = tag == TAG_FUNCTION ? take_source_of_function(&record, version) : "";
        if (*name && !string_list_has(names, name)) {
            LIST_ADD(reader.arena, &names, name);
        }
    }
    return names;
}

static const char *find_source(struct arena *arena, const char *folder, const char *name) {
    char real[PATH_MAX];
    const char *path = *name == '/' ? name : arena_format(arena, "%s/%s", folder, name);
    return realpath(path, real) ? arena_string(arena, real) : NULL;
}

/* clang does not say where it ran: the nearest folder above the notes that has a source will do. */
static const char *search_for_folder(struct arena *arena, const char *path, string_list names) {
    for (char *folder = arena_string(arena, path); !text_equal(folder, "/");) {
        folder = dirname(folder);
        for (size_t i = 0; i < names.count; i++) {
            if (*names.items[i] != '/' && find_source(arena, folder, names.items[i])) {
                return folder;
            }
        }
    }
    return NULL;
}

static void find_sources(struct notes *notes, struct arena *arena, string_list names,
                         const char *root) {
    if (*notes->compiled_in != '/' || access(notes->compiled_in, F_OK) != 0) {
        const char *folder = search_for_folder(arena, notes->path, names);
        notes->compiled_in = folder ? folder : root;
    }
    for (size_t i = 0; i < names.count; i++) {
        const char *source = find_source(arena, notes->compiled_in, names.items[i]);
        if (source) {
            LIST_ADD(arena, &notes->sources, source);
        }
    }
    notes->lacks_source = notes->sources.count < names.count;
}

bool notes_read(struct notes *out, struct arena *arena, const char *path, const char *root) {
    *out = (struct notes){.path = path};
    struct buffer file = {0};
    bool is_read = file_read(&file, path, LARGEST_NOTES) == 0 && file.size >= sizeof out->header;
    if (is_read) {
        memcpy(&out->header, file.bytes, sizeof out->header);
        struct reader reader = {.arena = arena, .next = file.bytes, .left = file.size};
        find_sources(out, arena, read_records(out, reader), root);
    }
    buffer_dispose(&file);
    return is_read;
}

bool notes_fit_counts(const struct notes *notes, const char *counts_path) {
    int fd = open(counts_path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return false;
    }
    struct notes_header counts;
    bool is_read = read(fd, &counts, sizeof counts) == sizeof counts;
    close(fd);
    return is_read && counts.stamp == notes->header.stamp &&
           memcmp(counts.version, notes->header.version, sizeof counts.version) == 0;
}

/* clang passes itself off as 4.8 or as 11.1, and the real 11.1 is a format that llvm-cov reads. */
const char *notes_gcov(struct arena *arena, const struct notes *notes) {
    const char *version = notes->header.version;
    if (version[3] < 'A' || memcmp(version, "*11B", sizeof notes->header.version) == 0) {
        return "llvm-cov gcov";
    }
    const char *own = arena_format(arena, "gcov-%d", major_version(notes));
    return subprocess_find(arena, own, getenv("PATH"), NULL) ? own : "gcov";
}
