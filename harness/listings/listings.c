#include "harness/listings/listings.h"

#include "harness/collect/builtins.h"
#include "harness/collect/markers.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"

#include <ctype.h>
#include <errno.h>
#include <unistd.h>

enum tine_exit listing_print(struct buffer *text) {
    struct buffer visible = {0};
    text_add_visible(&visible, text->bytes, text->size);
    int status = file_write_all(STDOUT_FILENO, visible.bytes, visible.size);
    if (status != 0) {
        harness_complain("cannot write to standard output: %s", strerror(errno));
    }
    buffer_dispose(&visible);
    buffer_dispose(text);
    return status == 0 ? TINE_EXIT_PASSED : TINE_EXIT_INTERNAL;
}

enum tine_exit list_markers(const struct settings *settings) {
    struct buffer out = {0};
    for (size_t i = 0; i < settings->markers.count; i++) {
        buffer_format(&out, "%s: %s\n", settings->markers.items[i].name,
                      settings->markers.items[i].help);
    }
    for (const struct builtin_marker *marker = builtin_markers; marker->name; marker++) {
        buffer_format(&out, "%s: %s\n", marker->usage, marker->help);
    }
    return listing_print(&out);
}

static void add_fixtures(struct buffer *out, const module_list *modules) {
    for (size_t i = 0; i < modules->count; i++) {
        const struct module *module = modules->items[i];
        if (module->fixtures.count > 0) {
            buffer_format(out, "\nfixtures of %s\n", module->shown);
        }
        for (size_t j = 0; j < module->fixtures.count; j++) {
            const struct fixture *fixture = module->fixtures.items[j];
            const struct declaration *declared = &fixture->declared;
            buffer_format(out, "  %s [%s scope%s] `%s` -- %s%s%s\n", declared->name,
                          scope_name(fixture->scope),
                          markers_find(&fixture->markers, "autouse") ? ", autouse" : "",
                          declared->type.text, place_text(declared->origin.place),
                          *fixture->arguments ? ", needs " : "", fixture->arguments);
        }
    }
}

enum tine_exit list_fixtures(const struct collection *collection) {
    struct buffer out = {0};
    buffer_add_string(&out, "built-in fixtures\n");
    for (const struct builtin_fixture *fixture = builtin_fixtures;
         fixture < builtin_fixtures + BUILTIN_COUNT; fixture++) {
        buffer_format(&out, "  %s [%s scope] `%s` -- %s\n", fixture->name,
                      scope_name(fixture->scope), fixture->type, fixture->help);
    }
    add_fixtures(&out, &collection->providers);
    add_fixtures(&out, &collection->suites);
    return listing_print(&out);
}

/* The rows that the fixture takes in this job, as an id has them. */
static void add_rows(struct buffer *out, const struct fixture *fixture, const struct job *job) {
    const struct recipe *recipe = job->setup->recipe;
    size_t count = 0;
    for (size_t i = 0; i < recipe->needs.count; i++) {
        const struct need *need = &recipe->needs.items[i];
        for (size_t j = 0; need->fixture == fixture && j < need->arguments.count; j++) {
            struct use use = need->arguments.items[j];
            if (use.kind == ARGUMENT_ROW) {
                size_t row = recipe_row(recipe, job->test->ordinal, use.index);
                buffer_format(out, "%c%s", count++ == 0 ? '[' : '-',
                              recipe->tables.items[use.index]->rows.items[row].id);
            }
        }
    }
    buffer_add_string(out, count > 0 ? "]" : "");
}

static void add_phase(struct buffer *out, const char *phase, const struct fixture *fixture,
                      const struct job *job) {
    static const int indents[] = {[tine_scope_function] = 8, [tine_scope_module] = 4};
    int indent = fixture->scope == tine_scope_session ? 0 : indents[fixture->scope];
    buffer_format(out, "%*s%-8s %c %s", indent, "", phase, toupper(scope_name(fixture->scope)[0]),
                  fixture->declared.name);
    add_rows(out, fixture, job);
    buffer_add_char(out, '\n');
}

/* Of one stage, as the listing goes through the plan. */
struct progress {
    bool is_started;
    size_t finished; /* of its dependents */
};

static void add_setups(struct buffer *out, struct progress *progress, const struct stage *stage,
                       const struct job *job) {
    if (stage->resource && !progress[stage->index].is_started) {
        progress[stage->index].is_started = true;
        add_setups(out, progress, stage->parent, job);
        if (stage->resource->fixture) {
            add_phase(out, "SETUP", stage->resource->fixture, job);
        }
    }
}

static void add_job(struct buffer *out, struct progress *progress, const struct job *job) {
    const struct recipe *recipe = job->setup->recipe;
    add_setups(out, progress, job->setup->stage, job);
    for (size_t i = 0; i < recipe->needs.count; i++) {
        if (!job->setup->by_need[i]) {
            add_phase(out, "SETUP", recipe->needs.items[i].fixture, job);
        }
    }
    buffer_format(out, "        %s", job->test->public.id);
    for (size_t i = 0; i < recipe->needs.count; i++) {
        buffer_format(out, "%s%s", i == 0 ? " (fixtures used: " : ", ",
                      recipe->needs.items[i].fixture->declared.name);
    }
    buffer_add_string(out, recipe->needs.count > 0 ? ")\n" : "\n");
    for (size_t i = recipe->needs.count; i-- > 0;) {
        if (!job->setup->by_need[i]) {
            add_phase(out, "TEARDOWN", recipe->needs.items[i].fixture, job);
        }
    }
    for (const struct stage *stage = job->setup->stage;
         stage->resource && ++progress[stage->index].finished == stage->dependents;
         stage = stage->parent) {
        if (stage->resource->fixture) {
            add_phase(out, "TEARDOWN", stage->resource->fixture, job);
        }
    }
}

/* Lists the skipped jobs from `next` up to `end`, and returns where to go on. */
static const struct job *add_skipped(struct buffer *out, const struct job *next,
                                     const struct job *end) {
    for (; next < end; next++) {
        if (!next->setup) {
            buffer_format(out, "        %s (skipped: %s)\n", next->test->public.id,
                          next->skip_reason);
        }
    }
    return next;
}

enum tine_exit list_setup_plan(const struct plan *plan) {
    struct buffer out = {0};
    struct progress *progress = arena_alloc(lasting, plan->stages.count * sizeof *progress);
    const struct job *next = plan->jobs;
    for (size_t i = 0; i < plan->groups.count; i++) {
        const struct group *group = plan->groups.items[i];
        for (size_t j = 0; j < group->jobs.count; j++) {
            next = add_skipped(&out, next, group->jobs.items[j]);
            add_job(&out, progress, group->jobs.items[j]);
        }
    }
    add_skipped(&out, next, plan->jobs + plan->job_count);
    return listing_print(&out);
}
