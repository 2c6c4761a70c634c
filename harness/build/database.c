#include "harness/build/database.h"

#include "harness/cache/folder.h"
#include "harness/events/events.h"
#include "harness/paths.h"
#include "runtime/support/files.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <unistd.h>

#define NAME "compile_commands.json"

/* Each entry is one line, which starts with the first of these. Its key ends at the second. */
#define ENTRY_START "{\"file\": "
#define KEY_END ", \"directory\": "

enum {
    LARGEST_DATABASE = 256 << 20
};

struct database {
    string_list entries;
    struct map by_file;
};

static void add_quoted(struct buffer *out, const char *text) {
    buffer_add_char(out, '"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ') {
            buffer_format(out, "\\u%04x", (unsigned)*text);
        } else {
            buffer_add_char(out, *text);
        }
    }
    buffer_add_char(out, '"');
}

static const char *entry_of(const struct task *task, const char *root) {
    struct buffer text = {0};
    buffer_add_string(&text, ENTRY_START);
    add_quoted(&text, path_absolute(root, task->source));
    buffer_add_string(&text, KEY_END);
    add_quoted(&text, root);
    for (size_t i = 0; i < task->command.count; i++) {
        buffer_add_string(&text, i == 0 ? ", \"arguments\": [" : ", ");
        add_quoted(&text, task->command.items[i]);
    }
    buffer_add_string(&text, "]}");
    return arena_take(lasting, &text);
}

/* Returns whether this is news. */
static bool enter(struct database *database, const char *entry) {
    void **slot =
        map_slot(lasting, &database->by_file, entry, (size_t)(strstr(entry, KEY_END) - entry));
    if (!*slot) {
        LIST_ADD(lasting, &database->entries, entry);
        *slot = (void *)database->entries.count; /* its index, plus one */
        return true;
    }
    const char **kept = &database->entries.items[(size_t)*slot - 1];
    bool is_news = !text_equal(*kept, entry);
    *kept = entry;
    return is_news;
}

/* Returns false if another tool has written through the link. */
static bool read_entries(struct database *database, const char *path) {
    struct buffer text = {0};
    bool is_ours = file_read(&text, path, LARGEST_DATABASE) != 0 ||
                   text_starts_with(buffer_string(&text), "[\n" ENTRY_START);
    for (char *rest = buffer_string(&text); is_ours && rest;) {
        const char *line = strsep(&rest, "\n");
        if (text_starts_with(line, ENTRY_START) && strstr(line, KEY_END)) {
            enter(database, arena_copy(lasting, line, strlen(line) - text_ends_with(line, ",")));
        }
    }
    buffer_dispose(&text);
    return is_ours;
}

static int write_entries(const struct database *database, const char *path) {
    struct buffer text = {0};
    for (size_t i = 0; i < database->entries.count; i++) {
        buffer_format(&text, "%s\n%s", i == 0 ? "[" : ",", database->entries.items[i]);
    }
    buffer_add_string(&text, "\n]\n");
    int status = file_replace(path, text.bytes, text.size);
    buffer_dispose(&text);
    return status;
}

/* Editors look in build/ too, but only if the root has none. */
static void link_from_root(const char *root, const char *path) {
    if (access(path_absolute(root, "build/" NAME), F_OK) != 0) {
        /* This fails if the name is taken or the root is read-only, and then there is no link. */
        (void)!symlink(path_relative(root, path), path_absolute(root, NAME));
    }
}

void database_update(const struct settings *settings, const task_list *tasks) {
    const char *path = cache_path(settings, NAME);
    struct database database = {0};
    if (!read_entries(&database, path)) {
        return;
    }
    bool has_news = false;
    for (size_t i = 0; i < tasks->count; i++) {
        has_news |= enter(&database, entry_of(tasks->items[i], settings->root));
    }
    if (has_news && write_entries(&database, path) != 0) {
        events_notify(TINE_NOTICE_WARNING, NAME, "cannot write %s: %s", path, strerror(errno));
    } else if (has_news) {
        link_from_root(settings->root, path);
    }
}
