#include "tools/report/stream.h"

#include "plugins/json/format.h"
#include "plugins/report/describe.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

static const char *keep(struct arena *arena, const char *text) {
    return *text ? arena_string(arena, text) : "";
}

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static const char *keep_at(struct arena *arena, const json_t *object, const char *key) {
    return keep(arena, text_at(object, key));
}

static double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static size_t count_at(const json_t *object, const char *key) {
    json_int_t count = json_integer_value(json_object_get(object, key));
    return count > 0 ? (size_t)count : 0;
}

static struct tine_place place_at(struct arena *arena, const json_t *object) {
    return (struct tine_place){keep_at(arena, object, "file"), (int)count_at(object, "line")};
}

/* Returns `count` for an unknown word. */
static size_t find_word(const char *const *words, size_t count, const char *word) {
    size_t index = 0;
    while (index < count && !text_equal(words[index], word)) {
        index++;
    }
    return index;
}

static bool read_start(struct stream *stream, const json_t *record) {
    stream->has_start = true;
    stream->run = (struct tine_run){
        .version = keep_at(stream->arena, record, "tine"),
        .command = keep_at(stream->arena, record, "command"),
        .root = keep_at(stream->arena, record, "root"),
        .started = number_at(record, "started"),
        .jobs = (int)count_at(record, "jobs"),
        .collected = count_at(record, "collected"),
        .deselected = count_at(record, "deselected"),
        .in_other_shards = count_at(record, "in_other_shards"),
        .case_count = count_at(record, "selected"),
        .expected = count_at(record, "expected"),
        .stopped = "",
    };
    stream->selection = keep_at(stream->arena, record, "selection");
    stream->commit = keep_at(stream->arena, record, "commit");
    stream->binaries = keep_at(stream->arena, record, "binaries");
    stream->run_name = keep_at(stream->arena, record, "run");
    const char *shard = text_at(record, "shard");
    char *rest = NULL;
    stream->shard = strtoul(*shard ? shard : "1/1", &rest, 10);
    stream->shard_count = *rest == '/' ? strtoul(rest + 1, NULL, 10) : 0;
    return stream->shard >= 1 && stream->shard <= stream->shard_count;
}

static const struct tine_case *read_case(struct arena *arena, const json_t *record) {
    LIST(const struct tine_marker *) markers = {0};
    const json_t *names = json_object_get(record, "markers");
    for (size_t i = 0; json_is_string(json_array_get(names, i)); i++) {
        struct tine_marker *marker = ARENA_NEW(arena, struct tine_marker);
        marker->name = keep(arena, json_string_value(json_array_get(names, i)));
        marker->place.file = "";
        LIST_ADD(arena, &markers, marker);
    }
    struct tine_case *test = ARENA_NEW(arena, struct tine_case);
    *test = (struct tine_case){keep_at(arena, record, "id"),
                               keep_at(arena, record, "suite"),
                               keep_at(arena, record, "name"),
                               place_at(arena, record),
                               markers.items,
                               markers.count};
    return test;
}

static const struct tine_measurement *read_measurement(struct arena *arena, const json_t *object) {
    struct tine_measurement *measurement = ARENA_NEW(arena, struct tine_measurement);
    *measurement = (struct tine_measurement){.median = number_at(object, "median"),
                                             .spread = number_at(object, "spread"),
                                             .best = number_at(object, "best"),
                                             .samples = (long)count_at(object, "samples")};
    return measurement;
}

static struct tine_finding read_finding(struct arena *arena, const json_t *object) {
    LIST(struct tine_frame) frames = {0};
    const json_t *array = json_object_get(object, "frames");
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *frame = json_array_get(array, i);
        LIST_ADD(arena, &frames,
                 {keep_at(arena, frame, "function"), keep_at(arena, frame, "object"),
                  place_at(arena, frame)});
    }
    enum tine_phase phase = TINE_LOADING;
    while (phase < TINE_TEARDOWN && !text_equal(describe_phase(phase), text_at(object, "phase"))) {
        phase++;
    }
    size_t kind = find_word(format_finding_kinds, TINE_FINDING_KIND_COUNT, text_at(object, "kind"));
    struct tine_finding finding = {
        .kind = kind < TINE_FINDING_KIND_COUNT ? (enum tine_finding_kind)kind : TINE_NOTE_TEXT,
        .phase = phase,
        .subject = keep_at(arena, object, "subject"),
        .place = place_at(arena, object),
        .text = style_text(keep_at(arena, object, "text")),
        .frames = frames.items,
        .frame_count = frames.count,
    };
    if (finding.kind == TINE_MEASUREMENT) {
        finding.measurement = read_measurement(arena, object);
        finding.frame_count = 0;
    }
    return finding;
}

static bool read_result(struct stream *stream, const json_t *record) {
    LIST(struct tine_finding) findings = {0};
    const json_t *array = json_object_get(record, "findings");
    for (size_t i = 0; i < json_array_size(array); i++) {
        LIST_ADD(stream->arena, &findings, read_finding(stream->arena, json_array_get(array, i)));
    }
    struct tine_result result = {
        .test = read_case(stream->arena, record),
        .outcome = describe_read_outcome(text_at(record, "outcome")),
        .reason = keep_at(stream->arena, record, "reason"),
        .seconds = number_at(record, "seconds"),
        .waited = number_at(record, "waited"),
        .elapsed = number_at(record, "elapsed"),
        .attempts = (int)count_at(record, "attempts"),
        .findings = findings.items,
        .finding_count = findings.count,
        .out = style_text(keep_at(stream->arena, record, "stdout")),
        .err = style_text(keep_at(stream->arena, record, "stderr")),
        .tmp_path = keep_at(stream->arena, record, "tmp_path"),
    };
    if (*text_at(record, "tried_unit")) {
        result.tried = count_at(record, "tried");
        result.tried_unit = keep_at(stream->arena, record, "tried_unit");
    }
    if (!*result.test->id || !text_starts_with(result.test->id, result.test->suite)) {
        return false;
    }
    LIST_ADD(stream->arena, &stream->results, result);
    return true;
}

static bool read_listed(struct stream *stream, const json_t *record) {
    const struct tine_case *test = read_case(stream->arena, record);
    LIST_ADD(stream->arena, &stream->cases, test);
    return *test->id != '\0';
}

static bool read_notice(struct stream *stream, const json_t *record) {
    size_t count = COUNT_OF(format_notice_kinds);
    size_t kind = find_word(format_notice_kinds, count, text_at(record, "kind"));
    LIST_ADD(stream->arena, &stream->notices,
             {kind < count ? (enum tine_notice_kind)kind : TINE_NOTICE_ERROR,
              keep_at(stream->arena, record, "subject"), keep_at(stream->arena, record, "text")});
    return true;
}

static bool read_end(struct stream *stream, const json_t *record) {
    stream->has_end = true;
    stream->run.status = (enum tine_exit)count_at(record, "status");
    stream->run.seconds = number_at(record, "seconds");
    stream->run.finished = count_at(record, "finished");
    stream->run.warnings = count_at(record, "warnings");
    stream->run.stopped = keep_at(stream->arena, record, "stopped");
    return json_is_integer(json_object_get(record, "status"));
}

/* Returns what is wrong with the record, or NULL. */
static const char *read_record(struct stream *stream, const json_t *record) {
    static const struct {
        const char *event;
        bool (*read)(struct stream *stream, const json_t *record);
    } readers[] = {{"start", read_start},
                   {"case", read_listed},
                   {"result", read_result},
                   {"notice", read_notice},
                   {"end", read_end}};
    const char *event = text_at(record, "event");
    if (count_at(record, "version") > FORMAT_VERSION) {
        return "was written by a newer version of Tine";
    }
    if (count_at(record, "version") != FORMAT_VERSION) {
        return "is cut short, or is no record of runner --json";
    }
    /* A report that fails after the end adds a notice, and then another end. */
    if (text_equal(event, "notice")) {
        stream->has_end = false;
    }
    if (stream->has_end || stream->has_start == text_equal(event, "start")) {
        return "is out of place: a file holds one run, from its start record to its end record";
    }
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (text_equal(event, readers[i].event) && !readers[i].read(stream, record)) {
            return "is damaged";
        }
    }
    return stream->kind == STREAM_OF_RESULTS &&
                   json_is_true(json_object_get(record, "collect_only"))
               ? "comes from --collect-only, which runs nothing"
               : NULL;
}

static void read_lines(struct stream *stream, FILE *file) {
    char *line = NULL;
    size_t room = 0;
    for (size_t number = 1; !stream->problem && getline(&line, &room, file) > 0; number++) {
        const char *text = line;
        text += text_byte_order_mark(text);
        if (text[strspn(text, " \t\r\n")] == '\0') {
            continue;
        }
        json_t *record = json_loads(text, 0, NULL);
        const char *problem = read_record(stream, record);
        json_decref(record);
        if (problem) {
            stream->problem = arena_format(stream->arena, "line %zu %s", number, problem);
        }
    }
    free(line);
}

static const char *find_gap_in_cases(const struct stream *stream) {
    if (stream->has_end && stream->cases.count == stream->run.case_count) {
        return NULL;
    }
    return arena_format(stream->arena, "is cut short: it lists %zu of %zu cases%s",
                        stream->cases.count, stream->run.case_count,
                        stream->has_end ? "" : " and has no end record");
}

static const char *find_gap_in_results(const struct stream *stream) {
    const struct tine_run *run = &stream->run;
    size_t count = stream->results.count;
    if (!stream->has_end) {
        return arena_format(stream->arena,
                            "is cut short: it has %zu of %zu results and no end record", count,
                            run->expected);
    }
    if (count != run->finished || count != run->expected) {
        return arena_format(stream->arena, "has %zu results instead of %zu%s%s", count,
                            run->expected, *run->stopped ? ": " : "", run->stopped);
    }
    return NULL;
}

void stream_read(struct stream *stream, struct arena *arena, const char *path,
                 enum stream_kind kind) {
    *stream = (struct stream){.arena = arena, .path = path, .kind = kind};
    FILE *file = fopen(path, "re");
    if (file) {
        read_lines(stream, file);
    }
    if (!file || ferror(file)) {
        stream->problem = arena_format(stream->arena, "cannot be read: %s", strerror(errno));
    } else if (!stream->problem) {
        stream->problem =
            kind == STREAM_OF_CASES ? find_gap_in_cases(stream) : find_gap_in_results(stream);
    }
    if (file) {
        fclose(file);
    }
}
