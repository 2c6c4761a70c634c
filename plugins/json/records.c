#include "plugins/json/records.h"

#include "plugins/json/format.h"
#include "plugins/json/quote.h"
#include "plugins/report/describe.h"

static const char *comma(size_t index) {
    return index > 0 ? "," : "";
}

static void begin(struct buffer *out, const char *event) {
    buffer_format(out, "{\"version\":%d,\"event\":\"%s\"", FORMAT_VERSION, event);
}

static void end(struct buffer *out) {
    buffer_add_string(out, "}\n");
}

static void add_unless_empty(struct buffer *out, const char *key, struct tine_text text) {
    if (text.size > 0) {
        quote_text(out, key, text);
    }
}

static void add_place(struct buffer *out, struct tine_place place) {
    if (*place.file) {
        quote_string(out, ",\"file\":", place.file);
        buffer_format(out, ",\"line\":%d", place.line);
    }
}

static void add_case(struct buffer *out, const struct tine_case *test) {
    quote_string(out, ",\"id\":", test->id);
    quote_string(out, ",\"suite\":", test->suite);
    quote_string(out, ",\"name\":", test->name);
    add_place(out, test->place);
    buffer_add_string(out, ",\"markers\":[");
    for (size_t i = 0; i < test->marker_count; i++) {
        if (describe_marker_is_new(test, i)) {
            quote_string(out, comma(i), test->markers[i]->name);
        }
    }
    buffer_add_char(out, ']');
}

static void add_frames(struct buffer *out, const struct tine_finding *finding) {
    buffer_add_string(out, ",\"frames\":[");
    for (size_t i = 0; i < finding->frame_count; i++) {
        buffer_add_string(out, comma(i));
        quote_string(out, "{\"function\":", finding->frames[i].function);
        quote_string(out, ",\"object\":", finding->frames[i].object);
        add_place(out, finding->frames[i].place);
        buffer_add_char(out, '}');
    }
    buffer_add_char(out, ']');
}

static void add_finding(struct buffer *out, const struct tine_finding *finding) {
    buffer_format(out, "{\"kind\":\"%s\",\"phase\":\"%s\"", format_finding_kinds[finding->kind],
                  describe_phase(finding->phase));
    add_unless_empty(out, ",\"subject\":", style_text(finding->subject));
    add_place(out, finding->place);
    quote_text(out, ",\"text\":", finding->text);
    if (finding->frame_count > 0) {
        add_frames(out, finding);
    }
    if (finding->kind == TINE_MEASUREMENT) {
        struct tine_measurement value = *finding->measurement;
        buffer_format(out, ",\"median\":%g,\"spread\":%g,\"samples\":%ld,\"best\":%g", value.median,
                      value.spread, value.samples, value.best);
    }
    buffer_add_char(out, '}');
}

void records_add_start(struct buffer *out, const struct tine_run *run) {
    begin(out, "start");
    quote_string(out, ",\"tine\":", run->version);
    quote_string(out, ",\"command\":", run->command);
    quote_string(out, ",\"root\":", run->root);
    quote_string(out, ",\"shard\":", run->option("shard"));
    quote_string(out, ",\"shuffle\":", run->option("shuffle"));
    buffer_format(out, ",\"collect_only\":%s", run->option("collect-only") ? "true" : "false");
    buffer_format(out, ",\"started\":%.6f,\"jobs\":%d", run->started, run->jobs);
    buffer_format(out, ",\"collected\":%zu,\"deselected\":%zu,\"selected\":%zu,\"expected\":%zu",
                  run->collected, run->deselected, run->case_count, run->expected);
    buffer_format(out, ",\"in_other_shards\":%zu", run->in_other_shards);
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
    buffer_format(out, ",\"outcome\":\"%s\",\"seconds\":%.9f,\"elapsed\":%.9f,\"attempts\":%d",
                  tine_outcome_name(result->outcome), result->seconds, result->elapsed,
                  result->attempts);
    if (result->waited > 0) {
        buffer_format(out, ",\"waited\":%.9f", result->waited);
    }
    add_unless_empty(out, ",\"reason\":", style_text(result->reason));
    buffer_add_string(out, ",\"findings\":[");
    for (size_t i = 0; i < result->finding_count; i++) {
        buffer_add_string(out, comma(i));
        add_finding(out, &result->findings[i]);
    }
    buffer_add_char(out, ']');
    add_unless_empty(out, ",\"stdout\":", result->out);
    add_unless_empty(out, ",\"stderr\":", result->err);
    add_unless_empty(out, ",\"tmp_path\":", style_text(result->tmp_path));
    end(out);
}

void records_add_notice(struct buffer *out, const struct tine_notice *notice) {
    begin(out, "notice");
    quote_string(out, ",\"kind\":", format_notice_kinds[notice->kind]);
    quote_string(out, ",\"subject\":", notice->subject);
    quote_string(out, ",\"text\":", notice->text);
    end(out);
}

void records_add_end(struct buffer *out, const struct tine_run *run) {
    begin(out, "end");
    buffer_format(out, ",\"status\":%d,\"seconds\":%.6f,\"finished\":%zu,\"outcomes\":{",
                  (int)run->status, run->seconds, run->finished);
    for (enum tine_outcome outcome = 0; outcome < TINE_OUTCOME_COUNT; outcome++) {
        buffer_format(out, "%s\"%s\":%zu", comma(outcome), tine_outcome_name(outcome),
                      run->outcomes[outcome]);
    }
    buffer_format(out, "},\"errors\":%zu,\"warnings\":%zu", run->errors, run->warnings);
    quote_string(out, ",\"stopped\":", run->stopped);
    end(out);
}
