#include "harness/build/record.h"

#include "harness/build/shadows.h"
#include "harness/build/unlisted.h"
#include "harness/round.h"
#include "harness/stamp.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"

enum {
    LARGEST_DEPENDENCY_FILE = 64 << 20
};

static void unescape(char *name) {
    char *out = name;
    for (const char *in = name; *in; in++) {
        in += (in[0] == '\\' && in[1] && strchr(" \t#:", in[1])) || text_starts_with(in, "$$");
        *out++ = *in;
    }
    *out = '\0';
}

/* Most inputs are the same system headers again, so each path is kept once. */
static const char *input_path(const char *folder, const char *name) {
    static struct map paths;
    const char *path = map_get(&paths, name);
    if (!path) {
        path = *name == '/' ? arena_string(lasting, name)
                            : arena_format(lasting, "%s/%s", folder, name);
        map_add(lasting, &paths, name, strlen(name), (void *)path);
        round_depends_on(path);
    }
    return path;
}

/* The empty rules have one name a line, which also suits the linkers that escape nothing. */
static int read_inputs(string_list *inputs, const struct task *task, const char *folder) {
    struct buffer text = {0};
    int status = file_read(&text, task_dependency_file(task->output), LARGEST_DEPENDENCY_FILE);
    if (task->source) {
        LIST_ADD(lasting, inputs, input_path(folder, task->source));
    }
    for (char *rest = buffer_string(&text); rest;) {
        char *line = strsep(&rest, "\n");
        if (text_ends_with(line, ":")) {
            line[strlen(line) - 1] = '\0';
            unescape(line);
            if (!task->exempt || !text_equal(line, task->exempt)) {
                LIST_ADD(lasting, inputs, input_path(folder, line));
            }
        }
    }
    buffer_dispose(&text);
    shadows_add(inputs, task, folder);
    string_list named = unlisted_in_command(task, folder);
    for (size_t i = 0; i < named.count; i++) {
        LIST_ADD(lasting, inputs, input_path(folder, named.items[i]));
    }
    return status;
}

/* An earlier stamp will do: if the file has changed since, the next run sees a difference. */
static uint64_t input_stamp(const char *path) {
    static struct map stamps;
    uint64_t *stamp = NULL;
    if (MAP_MAKE(&stamp, lasting, &stamps, path)) {
        *stamp = file_stamp(path);
    }
    return *stamp;
}

static uint64_t seal_of(const struct task *task, const string_list *inputs) {
    uint64_t seal = file_stamp(task->output);
    for (size_t i = 0; i < task->command.count; i++) {
        seal = hash_string(seal, task->command.items[i]);
    }
    for (size_t i = 0; i < inputs->count; i++) {
        seal = hash_number(seal, input_stamp(inputs->items[i]));
    }
    return seal;
}

static const char *seal_file(const struct task *task) {
    return arena_format(lasting, "%s.seal", task->output);
}

bool record_is_current(const struct task *task, const char *folder) {
    string_list inputs = {0};
    struct buffer kept = {0};
    bool is_current = false;
    if (read_inputs(&inputs, task, folder) == 0 &&
        file_read(&kept, seal_file(task), sizeof(uint64_t)) == 0) {
        uint64_t seal = seal_of(task, &inputs);
        is_current = kept.size == sizeof seal && memcmp(kept.bytes, &seal, sizeof seal) == 0;
    }
    buffer_dispose(&kept);
    return is_current;
}

/* Returns 0, or -1 if the dependency file cannot be made complete. */
static int list_unlisted(const struct task *task, const char *folder) {
    string_list inputs = {0};
    struct buffer text = {0};
    const char *path = task_dependency_file(task->output);
    int status = read_inputs(&inputs, task, folder);
    string_list names = unlisted_in_sources(&inputs);
    if (status == 0 && names.count > 0) {
        status = file_read(&text, path, LARGEST_DEPENDENCY_FILE);
        for (size_t i = 0; i < names.count; i++) {
            buffer_format(&text, "\n%s:\n", names.items[i]);
        }
        status = status == 0 ? file_replace(path, text.bytes, text.size) : status;
    }
    buffer_dispose(&text);
    return status;
}

void record_write(const struct task *task, const char *folder, int64_t began) {
    string_list inputs = {0};
    if ((task->source && list_unlisted(task, folder) != 0) ||
        read_inputs(&inputs, task, folder) != 0 || task->has_failed ||
        (task->source && unlisted_may_be_assembled(&inputs))) {
        return;
    }
    uint64_t seal = seal_of(task, &inputs);
    for (size_t i = 0; i < inputs.count; i++) {
        if (file_changed_at(inputs.items[i]) > began) {
            return; /* the compiler may have read either version */
        }
    }
    /* Without its seal the output is only built again. */
    (void)file_replace(seal_file(task), &seal, sizeof seal);
}
