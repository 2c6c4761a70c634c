#include "harness/build/parts.h"

#include "harness/binary/image.h"
#include "harness/build/edits.h"
#include "harness/collect/inventory.h"
#include "harness/collect/project.h"
#include "harness/collect/routines.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

#include <sys/param.h>

#define SEPARATORS "-_."

/* The objects of the inventory, by the names of their sources without the endings. */
static struct {
    struct map by_stem; /* of object_list */
    size_t sources;     /* how many of each kind are in */
    size_t objects;
    size_t archives;
} known;

struct search {
    const struct settings *settings;
    const struct ingredients *ingredients;
    string_list sources;
    int64_t newest;
    struct image *image; /* once it is needed */
};

struct candidate {
    const struct object *object;
    struct share share;
};

static size_t stem_size(const char *name) {
    return (size_t)(strrchr(name, '.') - name);
}

/* ring.c gives ring.o, ring.c.o, src_ring.c.o, libring_a-ring.o or ring_pic.o, but test_ring.o is
 * of test_ring.c. So the longest run of words that names a source counts. */
static void add_object(struct object object) {
    object_list *best = NULL;
    size_t best_size = 0;
    for (const char *start = object.name; *(start += strspn(start, SEPARATORS));
         start += strcspn(start, SEPARATORS)) {
        for (const char *end = start; (end = strpbrk(end + 1, SEPARATORS));) {
            size_t size = (size_t)(end - start);
            object_list *list = size >= best_size ? map_find(&known.by_stem, start, size) : NULL;
            best = list ? list : best;
            best_size = list ? size : best_size;
        }
    }
    if (best) {
        LIST_ADD(lasting, best, object);
    }
}

static void sort_inventory(const struct inventory *inventory) {
    for (; known.sources < inventory->sources.count; known.sources++) {
        const char *name = path_name(inventory->sources.items[known.sources]);
        void **slot = map_slot(lasting, &known.by_stem, name, stem_size(name));
        *slot = *slot ? *slot : ARENA_NEW(lasting, object_list);
    }
    for (; known.objects < inventory->objects.count; known.objects++) {
        const char *path = inventory->objects.items[known.objects];
        add_object((struct object){path, path_name(path), 0});
    }
    for (; known.archives < inventory->archives.count; known.archives++) {
        object_list members = archive_members(inventory->archives.items[known.archives]);
        for (size_t i = 0; i < members.count; i++) {
            add_object(members.items[i]);
        }
    }
}

static object_list objects_of(const char *source) {
    const char *name = path_name(source);
    const object_list *objects = map_find(&known.by_stem, name, stem_size(name));
    return objects ? *objects : (object_list){0};
}

struct inputs {
    const char *newest; /* of the source and the headers that it surely includes */
    string_list unsure; /* the headers that it may include besides */
};

static const struct inputs *inputs_of(const struct settings *settings, const char *source) {
    static struct map by_source;
    struct inputs *inputs = NULL;
    if (!MAP_MAKE(&inputs, lasting, &by_source, source)) {
        return inputs;
    }
    string_list sure = {0};
    ingredients_add_included(&sure, settings, source);
    inputs->newest = source;
    for (size_t i = 0; i < sure.count; i++) {
        const char *path = sure.items[i];
        if (project_holds(settings, path) &&
            ingredient_time(path) > ingredient_time(inputs->newest)) {
            inputs->newest = path;
        }
        const struct inclusions *inclusions = inventory_inclusions(settings, path);
        for (size_t j = 0; j < inclusions->unsure.count; j++) {
            if (inclusions->unsure.items[j].count == 1) {
                LIST_ADD(lasting, &inputs->unsure, inclusions->unsure.items[j].items[0]);
            }
        }
    }
    return inputs;
}

/* What has changed since the object was compiled, or NULL. */
static const char *find_newer(const struct search *search, const struct object *object,
                              const char *source) {
    if (source_is_edited(search->settings, source, object->path, search->ingredients)) {
        return source;
    }
    if (ingredient_time(object->path) >= search->newest) {
        return NULL;
    }
    const struct inputs *inputs = inputs_of(search->settings, source);
    for (size_t i = 0; i < inputs->unsure.count; i++) {
        const char *header = inputs->unsure.items[i];
        if (source_is_edited(search->settings, header, object->path, search->ingredients) &&
            object_names_file(object, header)) {
            return header;
        }
    }
    return source_is_edited(search->settings, inputs->newest, object->path, search->ingredients)
               ? inputs->newest
               : NULL;
}

/* Most builds mirror the folders of the sources. That spares reading the objects of namesakes. */
static bool is_filed_under_namesake(const struct search *search, const struct object *object,
                                    const char *source) {
    string_list namesakes = inventory_named(search->settings, path_name(source));
    for (size_t i = 0; object->offset == 0 && i < namesakes.count; i++) {
        if (path_likeness(object->path, namesakes.items[i]) > path_likeness(object->path, source)) {
            return true;
        }
    }
    return false;
}

static size_t count_defined(const char *source, string_list symbols) {
    size_t count = 0;
    for (size_t i = 0; i < symbols.count; i++) {
        const char *symbol = symbols.items[i];
        count += (routine_find(source, symbol) != NULL) + !!strstr(routines_text(source), symbol);
    }
    return count;
}

/* As a/util.o is, where b/util.c is in the binary too. */
static bool is_of_namesake(const struct search *search, const struct object *object,
                           const char *source, string_list symbols) {
    for (size_t i = 0; i < search->sources.count; i++) {
        const char *other = search->sources.items[i];
        if (text_equal(path_name(other), path_name(source)) && !find_newer(search, object, other) &&
            count_defined(other, symbols) >= count_defined(source, symbols)) {
            return true;
        }
    }
    return false;
}

static bool have_same_symbol(const struct share *left, const struct share *right) {
    for (size_t i = 0; i < left->symbols.count; i++) {
        if (string_list_has(right->symbols, left->symbols.items[i])) {
            return true;
        }
    }
    return left->symbols.count == 0;
}

/* Which of two objects of one source the binary is taken to hold. It is the nearer where nothing
 * can be compared, or where the old one is another build's. Variants with and without -fPIC differ
 * in their relocations; an archive may not, since it may have been meant to get the current file.
 */
static bool is_outdone(const struct search *search, struct candidate old,
                       struct candidate current) {
    const char *binary = search->ingredients->binary;
    if (path_nearness(current.object->path, binary) > path_nearness(old.object->path, binary) &&
        (current.share.is_unknown || inventory_is_of_other_build(old.object->path, binary))) {
        return true;
    }
    if (current.share.size == 0 || !have_same_symbol(&old.share, &current.share)) {
        return false;
    }
    if (current.share.size == old.share.size) {
        return old.object->offset == 0 ? current.share.imports == old.share.imports
                                       : current.share.digest == old.share.digest;
    }
    return current.share.size > old.share.size;
}

/* A new archive shows nothing, since it may be made of old members. */
static bool has_current_rival(const struct search *search, struct candidate old,
                              const char *source) {
    object_list objects = objects_of(source);
    for (size_t i = 0; i < objects.count; i++) {
        const struct object *other = &objects.items[i];
        if (other->offset == 0 && !is_filed_under_namesake(search, other, source) &&
            !find_newer(search, other, source) &&
            is_outdone(search, old,
                       (struct candidate){other, image_share(search->image, other, source)})) {
            return true;
        }
    }
    return false;
}

static struct staleness examine_source(struct search *search, const char *source) {
    object_list objects = objects_of(source);
    for (size_t i = 0; i < objects.count; i++) {
        const struct object *object = &objects.items[i];
        const char *newer = is_filed_under_namesake(search, object, source)
                                ? NULL
                                : find_newer(search, object, source);
        if (newer && !search->image) {
            search->image = image_open(search->ingredients->binary);
        }
        if (!newer || !search->image) {
            continue;
        }
        struct share held = image_share(search->image, object, source);
        if ((held.size > 0 || held.is_unknown) &&
            !is_of_namesake(search, object, source, held.symbols) &&
            !has_current_rival(search, (struct candidate){object, held}, source)) {
            return (struct staleness){.built = object->path, .source = newer};
        }
    }
    return (struct staleness){0};
}

static void add_inputs(struct search *search, string_list paths) {
    for (size_t i = 0; i < paths.count; i++) {
        if (path_is_source(paths.items[i])) {
            LIST_ADD(lasting, &search->sources, paths.items[i]);
        }
        search->newest = MAX(search->newest, ingredient_time(paths.items[i]));
    }
}

struct staleness parts_find_stale(const struct settings *settings,
                                  const struct ingredients *ingredients) {
    struct search search = {.settings = settings, .ingredients = ingredients};
    add_inputs(&search, ingredients->paths);
    add_inputs(&search, ingredients->guesses);
    if (search.sources.count > 0) {
        inventory_add_folders_above(settings, ingredients->binary);
        sort_inventory(inventory_of(settings));
    }
    struct staleness found = {0};
    for (size_t i = 0; i < search.sources.count && !found.source; i++) {
        found = examine_source(&search, search.sources.items[i]);
    }
    image_close(search.image);
    return found;
}

bool parts_may_be_stale(const struct settings *settings) {
    const struct inventory *inventory = inventory_of(settings);
    sort_inventory(inventory);
    for (size_t i = 0; i < inventory->sources.count; i++) {
        const char *source = inventory->sources.items[i];
        object_list objects = objects_of(source);
        for (size_t j = 0; j < objects.count; j++) {
            if (ingredient_time(objects.items[j].path) < ingredient_time(source)) {
                return true;
            }
        }
    }
    return false;
}
