/* One run from the shards of one. Whatever is amiss becomes an error in the merged reports. */
#include "plugins/report/describe.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"
#include "tools/report/command.h"
#include "tools/report/replay.h"
#include "tools/report/stream.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_NAMED = 20
};

struct merge {
    struct replay replay;
    const struct stream *first;
    LIST(const struct stream *) shards;
    struct map owners;  /* from a case's id to its stream */
    struct map notices; /* each shard collects everything, and so repeats the others' notices */
    bool is_unusable;
    bool has_failed;
};

static void refuse(struct merge *merge, const char *subject, const char *text) {
    merge->is_unusable = true;
    LIST_ADD(lasting, &merge->replay.notices, {TINE_NOTICE_ERROR, subject, text});
}

static const struct stream *find_shard(const struct merge *merge, size_t number) {
    for (size_t i = 0; i < merge->shards.count; i++) {
        if (merge->shards.items[i]->shard == number) {
            return merge->shards.items[i];
        }
    }
    return NULL;
}

static size_t selected_in_all(const struct stream *stream) {
    return stream->run.case_count + stream->run.in_other_shards;
}

/* Why the stream does not belong with those before it, or NULL. */
static const char *find_mismatch(const struct merge *merge, const struct stream *stream) {
    const struct stream *first = merge->first;
    const struct stream *twin = find_shard(merge, stream->shard);
    if (stream->shard_count != first->shard_count) {
        return arena_format(lasting, "is one of %zu shards, but %s is one of %zu",
                            stream->shard_count, first->path, first->shard_count);
    }
    if (twin) {
        return arena_format(lasting, "is shard %zu/%zu, and so is %s", stream->shard,
                            stream->shard_count, twin->path);
    }
    return NULL;
}

static void add_notices(struct merge *merge, const struct stream *stream) {
    for (size_t i = 0; i < stream->notices.count; i++) {
        const struct tine_notice *notice = &stream->notices.items[i];
        const char *key = arena_format(lasting, "%s\n%s", notice->subject, notice->text);
        const struct stream *teller = map_get(&merge->notices, key);
        if (teller && teller != stream) {
            merge->replay.run.warnings -=
                notice->kind == TINE_NOTICE_WARNING && merge->replay.run.warnings > 0;
        } else if (notice->kind != TINE_NOTICE_INFO) {
            map_set(lasting, &merge->notices, key, (void *)stream);
            LIST_ADD(lasting, &merge->replay.notices, *notice);
        }
        merge->has_failed |= describe_is_error(notice);
    }
}

static void add_results(struct merge *merge, const struct stream *stream) {
    size_t doubled = 0;
    for (size_t i = 0; i < stream->results.count; i++) {
        const struct tine_result *result = &stream->results.items[i];
        const char *id = result->test->id;
        void **owner = map_slot(lasting, &merge->owners, id, strlen(id));
        if (*owner && *owner != stream && ++doubled == 1) {
            refuse(merge, stream->path,
                   arena_format(lasting, "ran %s, and so did %s: the shards were split differently",
                                id, ((const struct stream *)*owner)->path));
        }
        *owner = (void *)stream;
        merge->has_failed |= tine_outcome_fails(result->outcome);
        LIST_ADD(lasting, &merge->replay.results, result);
    }
}

static void add_totals(struct merge *merge, const struct stream *stream) {
    struct tine_run *run = &merge->replay.run;
    const struct tine_run *part = &stream->run;
    if (stream == merge->first) {
        run->command = part->command;
        run->root = part->root;
        run->started = part->started;
        run->collected = part->collected;
        run->deselected = part->collected - selected_in_all(stream);
    }
    run->started = fmin(run->started, part->started);
    run->seconds = fmax(run->seconds, part->seconds);
    run->jobs += part->jobs;
    run->expected += part->expected;
    run->warnings += part->warnings;
}

static bool are_known_to_differ(const char *one, const char *other) {
    return *one && *other && !text_equal(one, other);
}

/* Machines that each build the code need not make the same bytes, least of all in other folders. */
static void refuse_leftover(struct merge *merge, const struct stream *stream) {
    const struct stream *first = merge->first;
    if (are_known_to_differ(stream->run_name, first->run_name)) {
        refuse(merge, stream->path,
               arena_format(lasting,
                            "is of the run '%s', but %s of '%s'; run the older again, or if they "
                            "belong together, give all shards one TINE_RUN",
                            stream->run_name, first->path, first->run_name));
    } else if (!(*stream->run_name && *first->run_name) &&
               text_equal(stream->run.root, first->run.root) &&
               are_known_to_differ(stream->binaries, first->binaries)) {
        refuse(merge, stream->path,
               arena_format(lasting,
                            "tested other binaries than %s; run the older again, or if each shard "
                            "builds the same code, give them all one TINE_RUN",
                            first->path));
    }
}

static void check_shard(struct merge *merge, const struct stream *stream) {
    const struct tine_run *part = &stream->run;
    const struct stream *first = merge->first;
    if (part->collected != first->run.collected ||
        selected_in_all(stream) != selected_in_all(first)) {
        refuse(merge, stream->path,
               arena_format(lasting, "selected %zu of %zu cases, but %s selected %zu of %zu",
                            selected_in_all(stream), part->collected, first->path,
                            selected_in_all(first), first->run.collected));
    } else if (are_known_to_differ(stream->selection, first->selection)) {
        refuse(merge, stream->path,
               arena_format(lasting,
                            "selected other cases than %s; give every shard the same suites, at "
                            "the same relative paths, and the same selection",
                            first->path));
    }
    if (are_known_to_differ(stream->commit, first->commit)) {
        refuse(merge, stream->path,
               arena_format(lasting,
                            "ran at the commit %s, but %s at %s; if the code is the same, give "
                            "all shards one TINE_COMMIT",
                            stream->commit, first->path, first->commit));
    }
    merge->has_failed |= part->status == TINE_EXIT_FAILED;
    if (part->status != TINE_EXIT_PASSED && part->status != TINE_EXIT_FAILED && !stream->problem) {
        refuse(merge, stream->path,
               arena_format(lasting, "ended with exit status %d%s%s", (int)part->status,
                            *part->stopped ? ": " : "", part->stopped));
    }
}

static void add_stream(struct merge *merge, const struct stream *stream) {
    if (stream->problem) {
        refuse(merge, stream->path, stream->problem);
    }
    if (!stream->has_start) {
        return;
    }
    if (!merge->first) {
        merge->first = stream;
    }
    const char *mismatch = find_mismatch(merge, stream);
    if (mismatch) {
        refuse(merge, stream->path, mismatch);
        return;
    }
    LIST_ADD(lasting, &merge->shards, stream);
    check_shard(merge, stream);
    refuse_leftover(merge, stream);
    add_totals(merge, stream);
    add_notices(merge, stream);
    add_results(merge, stream);
}

static void check_whole(struct merge *merge) {
    size_t count = merge->first->shard_count;
    for (size_t number = 1, named = 0; number <= count && named < MOST_NAMED; number++) {
        if (!find_shard(merge, number)) {
            refuse(merge, arena_format(lasting, "shard %zu/%zu", number, count), "is missing");
            named++;
        }
    }
    size_t wanted = selected_in_all(merge->first);
    if (!merge->is_unusable && merge->owners.count != wanted) {
        refuse(merge, "the shards",
               arena_format(lasting,
                            "ran %zu of the %zu selected cases: they were split differently",
                            merge->owners.count, wanted));
    }
}

/* The order of the whole run, as far as the records show it. */
static int by_suite_and_place(const void *left, const void *right) {
    const struct tine_case *first = (*(const struct tine_result *const *)left)->test;
    const struct tine_case *second = (*(const struct tine_result *const *)right)->test;
    int order = strcmp(first->suite, second->suite);
    if (order == 0) {
        order = strcmp(first->place.file, second->place.file);
    }
    if (order == 0) {
        order = ORDER_OF(first->place.line, second->place.line);
    }
    return order != 0 ? order : strverscmp(first->id, second->id);
}

static void list_cases(struct replay *replay) {
    size_t count = replay->results.count;
    LIST_SORT(&replay->results, by_suite_and_place);
    LIST(const struct tine_case *) cases = {0};
    for (size_t i = 0; i < count; i++) {
        const struct tine_case *test = replay->results.items[i]->test;
        if (cases.count == 0 || !text_equal(cases.items[cases.count - 1]->id, test->id)) {
            LIST_ADD(lasting, &cases, test);
        }
    }
    replay->run.cases = cases.items;
    replay->run.case_count = cases.count;
}

enum status command_merge(struct words words) {
    struct merge merge = {
        .replay.run = {.version = TINE_VERSION, .command = "runner", .root = "", .stopped = ""}};
    for (size_t i = 0; i < words.count; i++) {
        struct stream *stream = ARENA_NEW(lasting, struct stream);
        stream_read(stream, lasting, words.items[i], STREAM_OF_RESULTS);
        add_stream(&merge, stream);
    }
    if (merge.first) {
        check_whole(&merge);
    }
    list_cases(&merge.replay);
    merge.replay.run.status = merge.has_failed ? TINE_EXIT_FAILED : TINE_EXIT_PASSED;
    if (merge.is_unusable) {
        merge.replay.run.status = TINE_EXIT_INTERRUPTED;
    }
    enum tine_exit status = replay_play(&merge.replay);
    return status <= TINE_EXIT_FAILED ? (enum status)status : STATUS_UNUSABLE;
}
