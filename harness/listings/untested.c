#include "harness/listings/untested.h"

#include "harness/events/events.h"
#include "harness/listings/listings.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <fts.h>

struct survey {
    struct map suites; /* by "test_<module>" */
    struct map seen;
    string_list untested;  /* from the current folder */
    string_list unmatched; /* words of `sources` that name no source */
};

static const char *stem_of(const char *path) {
    return path_with_ending(path_name(path), "");
}

static bool may_be_suite(const char *path) {
    return path_is_source(path) || text_ends_with(path, ".so");
}

/* Adds the file, or those under the folder, that are wanted. Skips what is hidden. */
static void add_files(string_list *files, const char *path, bool (*is_wanted)(const char *)) {
    char *roots[] = {arena_string(lasting, path), NULL};
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    if (!tree) {
        harness_exit(TINE_EXIT_INTERNAL, "cannot read %s: %s", path, strerror(errno));
    }
    for (FTSENT *entry; (entry = fts_read(tree));) {
        if (entry->fts_level > 0 && entry->fts_name[0] == '.') {
            fts_set(tree, entry, FTS_SKIP);
        } else if ((entry->fts_info == FTS_F || entry->fts_info == FTS_SL) &&
                   is_wanted(entry->fts_path)) {
            LIST_ADD(lasting, files, arena_string(lasting, entry->fts_path));
        }
    }
    fts_close(tree);
}

static void add_suite(struct survey *survey, const char *path) {
    map_set(lasting, &survey->suites, stem_of(path), (void *)path);
}

/* A run of one folder does not make the other folders' modules untested, so those count too. */
static void find_suites(struct survey *survey, const struct settings *settings,
                        const struct collection *collection) {
    string_list places = settings_words("testpaths");
    if (places.count == 0) {
        LIST_ADD(lasting, &places, ".");
    }
    string_list files = {0};
    for (size_t i = 0; i < places.count; i++) {
        add_files(&files, path_absolute(settings->root, places.items[i]), may_be_suite);
    }
    for (size_t i = 0; i < files.count; i++) {
        add_suite(survey, files.items[i]);
    }
    for (size_t i = 0; i < collection->suites.count; i++) {
        add_suite(survey, collection->suites.items[i]->path);
    }
}

static string_list find_sources(const char *root, const char *word) {
    string_list files = {0};
    string_list found = path_matches(root, word);
    for (size_t i = 0; i < found.count; i++) {
        add_files(&files, found.items[i], path_is_source);
    }
    return files;
}

static const char *suite_for(const char *source) {
    return arena_format(lasting, "test_%s", stem_of(source));
}

static bool is_untested(const struct survey *survey, const char *source) {
    const char *stem = stem_of(source);
    return !text_starts_with(stem, "test_") && !text_equal(stem, "conftest") &&
           !map_get(&survey->suites, suite_for(source));
}

static struct survey take_survey(const struct settings *settings,
                                 const struct collection *collection, string_list words) {
    struct survey survey = {0};
    find_suites(&survey, settings, collection);
    for (size_t i = 0; i < words.count; i++) {
        string_list sources = find_sources(settings->root, words.items[i]);
        if (sources.count == 0) {
            LIST_ADD(lasting, &survey.unmatched,
                     arena_format(lasting, "sources: '%s' names no C or C++ source in %s",
                                  words.items[i], settings->root));
        }
        for (size_t j = 0; j < sources.count; j++) {
            const char *source = sources.items[j];
            if (is_untested(&survey, source) && !map_get(&survey.seen, source)) {
                map_set(lasting, &survey.seen, source, (void *)source);
                LIST_ADD(lasting, &survey.untested, path_relative(settings->folder, source));
            }
        }
    }
    LIST_SORT(&survey.untested, text_order);
    return survey;
}

enum tine_exit untested_list(const struct settings *settings, const struct collection *collection) {
    string_list words = settings_words("sources");
    if (words.count == 0) {
        harness_exit(TINE_EXIT_USAGE, "--untested needs `sources` in tine.ini: the folders, files "
                                      "or patterns of the code under test");
    }
    struct survey survey = take_survey(settings, collection, words);
    if (survey.unmatched.count > 0) {
        harness_exit(TINE_EXIT_USAGE, "%s", survey.unmatched.items[0]);
    }
    struct buffer out = {0};
    for (size_t i = 0; i < survey.untested.count; i++) {
        buffer_format(&out, "%s\n", survey.untested.items[i]);
    }
    return listing_print(&out);
}

void untested_warn(const struct settings *settings, const struct collection *collection) {
    string_list words = settings_words("sources");
    if (words.count == 0) {
        return;
    }
    struct survey survey = take_survey(settings, collection, words);
    for (size_t i = 0; i < survey.unmatched.count; i++) {
        events_notify(TINE_NOTICE_WARNING, "", "%s", survey.unmatched.items[i]);
    }
    for (size_t i = 0; i < survey.untested.count; i++) {
        const char *source = survey.untested.items[i];
        events_notify(TINE_NOTICE_WARNING, source, "has no suite %s.so", suite_for(source));
    }
}
