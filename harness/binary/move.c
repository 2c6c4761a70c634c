#include "harness/binary/move.h"

#include "harness/paths.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"

#include <unistd.h>

/* The source may lie beside the folder that compiled it, so the move is that of a folder which
 * holds both, and of all above it that kept their names. */
static struct move widen(struct move move, const char *source) {
    while (!text_equal(path_parent(move.from), "/") && !text_equal(path_parent(move.to), "/") &&
           (!path_is_within(source, move.from) ||
            text_equal(path_name(move.from), path_name(move.to)))) {
        move = (struct move){path_parent(move.from), path_parent(move.to)};
    }
    return move;
}

/* The programs of one project ask about the same paths, above all for a library's start-up code. */
static bool exists(const char *path) {
    static struct map known;
    bool *is_there = NULL;
    if (MAP_MAKE(&is_there, lasting, &known, path)) {
        *is_there = access(path, F_OK) == 0;
    }
    return *is_there;
}

static const char *carry(struct move move, const char *path) {
    return path_absolute(move.to, path_relative(move.from, path));
}

/* A source that is found above the binary, as the compiler found it, has come along. One that lies
 * to the side might be another checkout's, unless the old place is gone or has this binary too. */
static bool explains(struct move move, const char *folder, const char *source, const char *binary) {
    const char *found = carry(move, source);
    if (text_equal(found, source) || !exists(found)) {
        return false;
    }
    return text_equal(move.from, folder) || !exists(source) ||
           exists(carry((struct move){move.to, move.from}, binary));
}

/* Tries each folder above the binary, nearest first, as the new name of one above the compiler. */
static struct move follow(struct compilation compilation, const char *binary) {
    const char *folder = path_absolute("/", compilation.folder);
    const char *source = path_absolute(folder, compilation.source);
    for (const char *to = path_parent(binary); !path_is_within(folder, to); to = path_parent(to)) {
        for (const char *from = folder; !text_equal(from, "/"); from = path_parent(from)) {
            if (explains((struct move){from, to}, folder, source, binary)) {
                return widen((struct move){from, to}, source);
            }
        }
    }
    return (struct move){0};
}

struct move move_find(const compilation_list *compilations, const char *binary) {
    struct move move = {0};
    for (size_t i = 0; i < compilations->count && !move.from; i++) {
        move = follow(compilations->items[i], binary);
    }
    return move;
}

const char *move_apply(struct move move, const char *path) {
    if (!move.from || !path_is_within(path, move.from)) {
        return path;
    }
    const char *moved = carry(move, path);
    return exists(moved) ? moved : path;
}
