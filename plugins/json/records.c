#include "plugins/json/records.h"

#include "plugins/json/emit.h"
#include "plugins/json/format.h"
#include "plugins/report/describe.h"

#include <stdio.h>

static void begin(struct buffer *out, const char *event) {
    emit_object(out, NULL);
    emit_count(out, "version", FORMAT_VERSION);
    emit_string(out, "event", event);
}

static void end(struct buffer *out) {
    emit_object_end(out);
    emit_line_end(out);
}

static void add_unless_empty(struct buffer *out, const char *key, struct tine_text text) {
    if (text.size > 0) {
        emit_text(out, key, text);
    }
}

static void add_place(struct buffer *out, struct tine_place place) {
    if (*place.file) {
        emit_string(out, "file", place.file);
        emit_count(out, "line", place.line > 0 ? (size_t)place.line : 0);
    }
}

static void add_case(struct buffer *out, const struct tine_case *test) {
    emit_string(out, "id", test->id);
    emit_string(out, "suite", test->suite);
    emit_string(out, "name", test->name);
    add_place(out, test->place);
    emit_array(out, "markers");
    for (size_t i = 0; i < test->marker_count; i++) {
        if (describe_marker_is_new(test, i)) {
            emit_string(out, NULL, test->markers[i]->name);
        }
    }
    emit_array_end(out);
}

static void add_frames(struct buffer *out, const struct tine_finding *finding) {
    emit_array(out, "frames");
    for (size_t i = 0; i < finding->frame_count; i++) {
        emit_object(out, NULL);
        emit_string(out, "function", finding->frames[i].function);
        emit_string(out, "object", finding->frames[i].object);
        add_place(out, finding->frames[i].place);
        emit_object_end(out);
    }
    emit_array_end(out);
}

static void add_measurement(struct buffer *out, const struct tine_measurement *measurement) {
    emit_real(out, "median", measurement->median);
    emit_real(out, "spread", measurement->spread);
    emit_count(out, "samples", (size_t)measurement->samples);
    emit_real(out, "best", measurement->best);
}

static void add_finding(struct buffer *out, const struct tine_finding *finding) {
    emit_object(out, NULL);
    emit_string(out, "kind", format_finding_kinds[finding->kind]);
    emit_string(out, "phase", describe_phase(finding->phase));
    add_unless_empty(out, "subject", style_text(finding->subject));
    add_place(out, finding->place);
    emit_text(out, "text", finding->text);
    if (finding->frame_count > 0) {
        add_frames(out, finding);
    }
    if (finding->kind == TINE_MEASUREMENT) {
        add_measurement(out, finding->measurement);
    }
    emit_object_end(out);
}

void records_add_start(struct buffer *out, const struct tine_run *run,
                       const struct shard_identity *identity) {
    begin(out, "start");
    emit_string(out, "tine", run->version);
    emit_string(out, "command", run->command);
    emit_string(out, "root", run->root);
    emit_string(out, "shard", run->option("shard"));
    emit_string(out, "shuffle", run->option("shuffle"));
    emit_bool(out, "collect_only", run->option("collect-only") != NULL);
    emit_seconds(out, "started", run->started);
    emit_count(out, "jobs", (size_t)run->jobs);
    emit_count(out, "collected", run->collected);
    emit_count(out, "deselected", run->deselected);
    emit_count(out, "selected", run->case_count);
    emit_count(out, "expected", run->expected);
    emit_count(out, "in_other_shards", run->in_other_shards);
    add_unless_empty(out, "selection", style_text(identity->selection));
    add_unless_empty(out, "commit", style_text(identity->revision.commit));
    if (*identity->selection) {
        char binaries[sizeof identity->selection];
        snprintf(binaries, sizeof binaries, "%016llx", run->binaries);
        emit_string(out, "binaries", binaries);
        add_unless_empty(out, "run", style_text(identity->run));
    }
    end(out);
}

void records_add_case(struct buffer *out, const struct tine_case *test) {
    begin(out, "case");
    add_case(out, test);
    end(out);
}

void records_add_result(struct buffer *out, const struct tine_result *result) {
    begin(out, "result");
    add_case(out, result->test);
    emit_string(out, "outcome", tine_outcome_name(result->outcome));
    emit_seconds(out, "seconds", result->seconds);
    emit_seconds(out, "elapsed", result->elapsed);
    emit_count(out, "attempts", (size_t)result->attempts);
    if (result->tried_unit) {
        emit_count(out, "tried", result->tried);
        emit_string(out, "tried_unit", result->tried_unit);
    }
    if (result->waited > 0) {
        emit_seconds(out, "waited", result->waited);
    }
    add_unless_empty(out, "reason", style_text(result->reason));
    emit_array(out, "findings");
    for (size_t i = 0; i < result->finding_count; i++) {
        add_finding(out, &result->findings[i]);
    }
    emit_array_end(out);
    add_unless_empty(out, "stdout", result->out);
    add_unless_empty(out, "stderr", result->err);
    add_unless_empty(out, "tmp_path", style_text(result->tmp_path));
    end(out);
}

void records_add_notice(struct buffer *out, const struct tine_notice *notice) {
    begin(out, "notice");
    emit_string(out, "kind", format_notice_kinds[notice->kind]);
    emit_string(out, "subject", notice->subject);
    emit_string(out, "text", notice->text);
    end(out);
}

void records_add_end(struct buffer *out, const struct tine_run *run) {
    begin(out, "end");
    emit_count(out, "status", run->status);
    emit_seconds(out, "seconds", run->seconds);
    emit_count(out, "finished", run->finished);
    emit_object(out, "outcomes");
    for (enum tine_outcome outcome = 0; outcome < TINE_OUTCOME_COUNT; outcome++) {
        emit_count(out, tine_outcome_name(outcome), run->outcomes[outcome]);
    }
    emit_object_end(out);
    emit_count(out, "errors", run->errors);
    emit_count(out, "warnings", run->warnings);
    emit_string(out, "stopped", run->stopped);
    end(out);
}
