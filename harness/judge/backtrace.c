#include "harness/judge/backtrace.h"

#include "harness/binary/debug_info.h"
#include "harness/collect/sources.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    /* A look-up takes time in proportion to its file, and no one reads this many failures. */
    MOST_NEW_ADDRESSES_FOR_ASSERTIONS = 500
};

typedef LIST(struct tine_frame) frame_list;

struct object {
    const char *name;
    struct elf_file file;
    struct Dwarf *debug_info;
    struct move move;
};

struct symbol_search {
    uint64_t address;
    const char *name;
};

static struct map objects;
static struct map frames_by_line;

static struct object *object_of(const char *path) {
    struct object *object = map_get(&objects, path);
    if (!object) {
        const char *kept_path = arena_string(lasting, path);
        object = ARENA_NEW(lasting, struct object);
        object->name = path_name(kept_path);
        if (!elf_file_open(&object->file, path)) {
            object->debug_info = debug_info_open(&object->file);
            /* A run may meet more files than we may hold open. */
            elf_file_detach(&object->file);
        }
        compilation_list compilations = debug_info_compilations(object->debug_info);
        object->move = move_find(&compilations, path_absolute("/", kept_path));
        map_set(lasting, &objects, kept_path, object);
    }
    return object;
}

size_t backtrace_measure_suffix(const char *text) {
    size_t size = strlen(TINE_TEST_SUFFIX);
    bool is_suffix = text_starts_with(text, TINE_TEST_SUFFIX) && isdigit((unsigned char)text[size]);
    return is_suffix ? size + strspn(text + size, "0123456789_") : 0;
}

static const char *without_suffix(const char *name) {
    const char *suffix = strstr(name, TINE_TEST_SUFFIX);
    return suffix && backtrace_measure_suffix(suffix) > 0
               ? arena_copy(lasting, name, (size_t)(suffix - name))
               : name;
}

/* The macros wrap users' code in functions of their own. Returns NULL for those with none in them.
 */
static const char *users_name(const char *function) {
    static const char *const bodies[] = {TINE_TEST_PREFIX, "tine_make_", "tine_fill_"};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        if (text_starts_with(function, bodies[i])) {
            return without_suffix(function + strlen(bodies[i]));
        }
    }
    /* A sanitizer's wrapper would be taken for the place of the crash. */
    bool is_wrapper =
        text_starts_with(function, "tine_") || text_starts_with(function, "__interceptor_");
    return is_wrapper ? NULL : function;
}

static struct tine_place place_of(const struct debug_frame *frame, const struct object *object,
                                  const char *folder) {
    const char *file = frame->place.file;
    if (!file) {
        return NOWHERE;
    }
    const char *path = frame->folder[0] == '/'
                           ? move_apply(object->move, path_absolute(frame->folder, file))
                           : file;
    return (struct tine_place){sources_find(folder, NULL, path), frame->place.line};
}

/* Of a function's names, the shortest is the one that users know: free, and not cfree. */
static void match_symbol(const struct elf_symbol *symbol, void *context) {
    struct symbol_search *search = context;
    if (symbol->is_function && search->address - symbol->address < symbol->size &&
        (!search->name || strlen(symbol->name) < strlen(search->name))) {
        search->name = symbol->name;
    }
}

static const char *symbol_at(const struct elf_file *file, uint64_t address) {
    struct symbol_search search = {address, NULL};
    if (file->elf) {
        elf_file_symbols(file, SHT_DYNSYM, match_symbol, &search);
        elf_file_symbols(file, SHT_SYMTAB, match_symbol, &search);
    }
    return search.name;
}

static frame_list look_up(const char *line, const char *folder) {
    char *path = NULL;
    uint64_t address = strtoull(line, &path, 16);
    const struct object *object = object_of(path + (*path == ' '));
    debug_frame_list found = debug_info_frames(object->debug_info, address);
    struct debug_frame *outermost = &found.items[found.count - 1];
    if (!outermost->function) {
        outermost->function = symbol_at(&object->file, address);
    }
    frame_list frames = {0};
    for (const struct debug_frame *frame = found.items; frame <= outermost; frame++) {
        const char *name = users_name(frame->function ? frame->function : "");
        if (name) {
            LIST_ADD(lasting, &frames, {name, object->name, place_of(frame, object, folder)});
        }
    }
    return frames;
}

static const frame_list *frames_of(const char *line, size_t size, const char *folder) {
    frame_list *frames = map_find(&frames_by_line, line, size);
    if (!frames) {
        frames = ARENA_NEW(lasting, frame_list);
        *frames = look_up(arena_copy(lasting, line, size), folder);
        map_add(lasting, &frames_by_line, line, size, frames);
    }
    return frames;
}

/* Unoptimised C++ fails inside a function of the headers, which has no frame to show. */
struct Dwarf *backtrace_find_code(const char *frames, const char *folder, uint64_t *address) {
    for (const char *end; (end = strchr(frames, '\n')); frames = end + 1) {
        char *path = NULL;
        *address = strtoull(frames, &path, 16);
        if (path < end && frames_of(frames, (size_t)(end - frames), folder)->count > 0) {
            char name[PATH_MAX];
            snprintf(name, sizeof name, "%.*s", (int)(end - path - 1), path + 1);
            return object_of(name)->debug_info;
        }
    }
    return NULL;
}

static bool is_nameless(const struct tine_frame *frame) {
    return !*frame->function && !*frame->place.file;
}

/* A frame with no name tells only which library was at work, which its caller may tell too. The
 * outermost are where libc started a thread. */
static void drop_clutter(frame_list *frames) {
    while (frames->count > 1 && is_nameless(&frames->items[frames->count - 1]) &&
           text_starts_with(frames->items[frames->count - 1].object, "libc.so")) {
        frames->count--;
    }
    size_t kept = 0;
    for (size_t i = 0; i < frames->count; i++) {
        const struct tine_frame *frame = &frames->items[i];
        if (!is_nameless(frame) || i + 1 == frames->count ||
            !text_equal(frame->object, frame[1].object)) {
            frames->items[kept++] = *frame;
        }
    }
    frames->count = kept;
}

void backtrace_attach(struct tine_finding *finding, struct arena *arena, const char *frames,
                      const char *folder) {
    bool has_place = *finding->place.file != '\0';
    if (has_place && (strchr(frames, '\n') == strrchr(frames, '\n') ||
                      frames_by_line.count > MOST_NEW_ADDRESSES_FOR_ASSERTIONS)) {
        return;
    }
    frame_list all = {0};
    for (const char *end; (end = strchr(frames, '\n')); frames = end + 1) {
        const frame_list *some = frames_of(frames, (size_t)(end - frames), folder);
        for (size_t i = 0; i < some->count; i++) {
            LIST_ADD(arena, &all, some->items[i]);
            if (!*finding->place.file) {
                finding->place = some->items[i].place;
            }
        }
    }
    drop_clutter(&all);
    finding->frames = all.items;
    finding->frame_count = has_place && all.count < 2 ? 0 : all.count;
}
