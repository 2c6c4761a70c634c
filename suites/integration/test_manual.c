/* The manual's examples pass or quote code that does, and its links lead somewhere. */
#include "runtime/support/text.h"
#include "suites/integration/project.h"

#include <ctype.h>
#include <glob.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

MARK_FILE(integration);

struct example {
    const char *name;
    const char *source;
};

static glob_t list_files(const char *pattern) {
    glob_t files;
    ASSERT_EQ(glob(checkout_path(pattern), GLOB_BRACE, NULL, &files), 0);
    return files;
}

static glob_t list_pages(void) {
    return list_files("{README,CHANGELOG,docs/*}.md");
}

static const char *read_page(const char *path) {
    return project_read(&(struct project){.folder = ""}, path);
}

/* A whole suite is a fenced block whose first line is a comment with its file's name. */
PARAMS_FROM(struct example, example) {
    glob_t pages = list_pages();
    for (size_t i = 0; i < pages.gl_pathc; i++) {
        for (const char *at = read_page(pages.gl_pathv[i]); (at = strstr(at, "\n/* test_")); at++) {
            const char *name = at + strlen("\n/* ");
            const char *end = strstr(at, "\n```");
            ASSERT(end);
            struct example found = {formatted("%.*s", (int)strcspn(name, " "), name),
                                    formatted("%.*s\n", (int)(end - at), at)};
            ROW(found.name, found);
        }
    }
    globfree(&pages);
}

static const char *packages_for(const char *source) {
    if (strstr(source, "<tine/audio.h>")) {
        return "tine-audio";
    }
    return strstr(source, "<check.h>") ? "tine tine-check" : "tine";
}

static const char *flags_for(const char *source) {
    if (strstr(source, "dsp/dsp.h")) {
        const char *built = built_path("suites/example");
        return formatted("-I'%s' -L'%s' -Wl,-rpath,'%s' -ldsp", checkout_path("suites/example"),
                         built, built);
    }
    return strstr(source, "-fsanitize=address") ? "-fsanitize=address" : "";
}

MARK(test_the_example_passes, slow);
TEST(test_the_example_passes, project, example) {
    project_build(project, "test_example.so", example.source,
                  .compiler = strstr(example.name, ".cpp") ? "c++" : "cc",
                  .flags = formatted("-Wall -Wextra -Werror %s -lm", flags_for(example.source)),
                  .packages = packages_for(example.source));
    /* References are made by a first run, as the manual says. */
    ASSERT_STATUS(RUNNER(project, "-p", "audio", "--update-refs"), 0);
    ASSERT_STATUS(RUNNER(project, "-p", "audio"), 0);
}

FIXTURE(const char *, tested_code, module) {
    glob_t files = list_files("suites/{example/test_*.c,integration/consumers/*}");
    const char *code = "";
    for (size_t i = 0; i < files.gl_pathc; i++) {
        code = formatted("%s%s", code, read_page(files.gl_pathv[i]));
    }
    globfree(&files);
    return code;
}

/* test_plugins.c, test_embedding.c and test_programs.c take the last three from their pages. */
static bool is_whole_program(const char *block) {
    return text_starts_with(block, "/* test_") || text_starts_with(block, "/* budget.c ") ||
           text_starts_with(block, "/* selftest ") || text_starts_with(block, "/* mini.c ");
}

PARAMS(const char *, language, "c", "make", "cmake", "meson");

TEST(test_fragments_quote_tested_code, language, tested_code) {
    const char *fence = formatted("\n```%s\n", language);
    glob_t pages = list_pages();
    size_t count = 0;
    for (size_t i = 0; i < pages.gl_pathc; i++) {
        for (const char *at = read_page(pages.gl_pathv[i]); (at = strstr(at, fence)); count++) {
            at += strlen(fence);
            const char *end = strstr(at, "\n```");
            ASSERT(end);
            const char *block = formatted("%.*s", (int)(end - at), at);
            tine_check(TINE_SITE(TINE_EXPECTS, "fragment", ""),
                       is_whole_program(block) || strstr(tested_code, block),
                       "nothing runs this part of %s:\n%s", pages.gl_pathv[i], block);
        }
    }
    globfree(&pages);
    ASSERT_GT(count, 0);
}

static bool is_anchor_of(const char *anchor, const char *heading) {
    for (; *heading != '\n'; heading++) {
        int letter = *heading == ' ' ? '-' : tolower((unsigned char)*heading);
        if ((isalnum(letter) || letter == '-' || letter == '_') && *anchor++ != letter) {
            return false;
        }
    }
    return *anchor == '\0';
}

static bool has_anchor(const char *path, const char *anchor) {
    for (const char *at = read_page(path); (at = strstr(at, "# ")); at++) {
        if (is_anchor_of(anchor, at + strlen("# "))) {
            return true;
        }
    }
    return false;
}

static bool leads_somewhere(const char *page, const char *link) {
    int size = (int)strcspn(link, "#");
    const char *folder = dirname((char *)formatted("%s", page));
    const char *path = size > 0 ? formatted("%s/%.*s", folder, size, link) : page;
    return access(path, F_OK) == 0 && (!link[size] || has_anchor(path, link + size + 1));
}

TEST(test_links_lead_somewhere) {
    glob_t pages = list_pages();
    for (size_t i = 0; i < pages.gl_pathc; i++) {
        for (const char *at = read_page(pages.gl_pathv[i]); (at = strstr(at, "](")); at++) {
            const char *link = formatted("%.*s", (int)strcspn(at + 2, ")"), at + 2);
            bool is_local = strstr(link, ".md") || link[0] == '#';
            tine_check(TINE_SITE(TINE_EXPECTS, "link", ""),
                       !is_local || leads_somewhere(pages.gl_pathv[i], link), "%s has %s",
                       pages.gl_pathv[i], link);
        }
    }
    globfree(&pages);
}
