#include "harness/collect/namesakes.h"

#include "harness/binary/image.h"
#include "harness/collect/inventory.h"
#include "harness/collect/routines.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

#include <limits.h>

/* The place that a source and its object have in common. CMake and Meson put folders of their own
 * in between, and Meson writes '_' for '/', so b/CMakeFiles/all.dir/tests/main.c.o,
 * b/all.p/tests_main.c.o and b/tests/main.o all give b/tests/main. */
static const char *place_of(const char *path) {
    char *rest = arena_string(lasting, path_with_ending(path, ""));
    if (path_is_source(rest)) {
        *strrchr(rest, '.') = '\0';
    }
    struct buffer place = {0};
    for (char *part; (part = strsep(&rest, "/"));) {
        if (!text_equal(part, "CMakeFiles") &&
            !TEXT_MATCHES_ANY(text_ends_with, part, ".dir", ".p")) {
            for (char *mark = part; (mark = strchr(mark, '_'));) {
                *mark = '/';
            }
            buffer_add_string(&place, "/");
            buffer_add_string(&place, part);
        }
    }
    return arena_take(lasting, &place);
}

/* How well the source's folders fit the object's; 0 if not at all. Several projects in a repository
 * may each have a src/main.c, so among equals the nearer fits better. */
static size_t fit_of(const char *source, const char *object) {
    const char *own = place_of(source);
    const char *place = place_of(object);
    size_t likeness = text_equal(path_name(own), path_name(place)) ? path_likeness(own, place) : 0;
    return likeness > 0 ? likeness * PATH_MAX + path_nearness(source, object) : 0;
}

/* The one source that fits best, or NULL. */
static const char *source_of(const char *object, string_list namesakes) {
    const char *best = NULL;
    for (size_t i = 0, most = 0; i < namesakes.count; i++) {
        size_t fit = fit_of(namesakes.items[i], object);
        if (fit >= most) {
            best = fit > most ? namesakes.items[i] : NULL;
            most = fit;
        }
    }
    return best;
}

/* Folders can mislead: build/tests/util.o may be src/util.c, compiled for the tests. */
static bool is_linked(struct image *image, const char *object, const char *source) {
    struct share share = image_share(image, &(struct object){object, path_name(object), 0}, source);
    bool defines_any = false;
    for (size_t i = 0; i < share.symbols.count; i++) {
        const char *symbol = share.symbols.items[i];
        if (!strstr(routines_text(source), symbol)) {
            return false;
        }
        defines_any |= routine_find(source, symbol) != NULL;
    }
    return share.size > 0 && defines_any;
}

string_list namesakes_linked(const struct settings *settings, const char *binary,
                             string_list sources) {
    const char *name = path_name(sources.items[0]);
    const char *stem = path_with_ending(name, ".");
    string_list objects = inventory_of(settings)->objects;
    string_list linked = {0};
    struct image *image = image_open(binary);
    for (size_t i = 0; image && i < objects.count; i++) {
        const char *object = objects.items[i];
        const char *source =
            strstr(path_name(object), stem) && !inventory_is_of_other_build(object, binary)
                ? source_of(object, inventory_named(settings, name))
                : NULL;
        if (source && string_list_has(sources, source) && !string_list_has(linked, source) &&
            is_linked(image, object, source)) {
            LIST_ADD(lasting, &linked, source);
        }
    }
    image_close(image);
    return linked;
}
