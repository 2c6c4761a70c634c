#include "runtime/protocol/messages.h"

#include "runtime/protocol/phases.h"
#include "runtime/support/map.h"

#include <ctype.h>
#include <inttypes.h>

enum {
    LONGEST_FOLDER_NAME = 30
};

static bool is_quiet(const struct report *report) {
    return report->flags & REPORT_COMPLETED && report->status == 0 && report->leftovers == 0 &&
           report->journal.size + report->out.size + report->err.size + report->answer.size == 0;
}

void report_put(struct buffer *out, const struct report *report) {
    size_t begun = wire_begin(out, MESSAGE_REPORT);
    wire_put_number(out, report->flags);
    wire_put_number(out, report->timed_ns);
    wire_put_number(out, report->waited_ns);
    wire_put_number(out, report->elapsed_ns);
    wire_put_number(out, report->answer_number);
    if (!is_quiet(report)) {
        wire_put_number(out, (uint32_t)report->status);
        wire_put_number(out, report->phase);
        wire_put_number(out, report->leftovers);
        wire_put_number(out, report->limit_ns);
        wire_put_string(out, report->subject);
        wire_put_bytes(out, report->journal.bytes, report->journal.size);
        wire_put_bytes(out, report->out.bytes, report->out.size);
        wire_put_bytes(out, report->err.bytes, report->err.size);
        wire_put_bytes(out, report->answer.bytes, report->answer.size);
    }
    wire_end(out, begun);
}

bool report_get(struct report *report, struct wire *in) {
    const struct tine_text none = {"", 0};
    *report = (struct report){.phase = TINE_BODY,
                              .subject = "",
                              .journal = none,
                              .out = none,
                              .err = none,
                              .answer = none};
    report->flags = (uint32_t)wire_number(in);
    report->timed_ns = wire_number(in);
    report->waited_ns = wire_number(in);
    report->elapsed_ns = wire_number(in);
    report->answer_number = (uint32_t)wire_number(in);
    if (in->next < in->end) {
        report->status = (int)wire_number(in);
        uint64_t phase = wire_number(in);
        report->phase = phase <= PHASE_AFTER_CASE ? (enum tine_phase)phase : TINE_BODY;
        report->leftovers = (uint32_t)wire_number(in);
        report->limit_ns = wire_number(in);
        report->subject = wire_string(in);
        report->journal = wire_bytes(in);
        report->out = wire_bytes(in);
        report->err = wire_bytes(in);
        report->answer = wire_bytes(in);
    }
    return !in->broken;
}

void program_case_put(struct buffer *out, struct program_case wanted) {
    size_t begun = wire_begin(out, STEP_PROGRAM_CASE);
    wire_put_number(out, wanted.series);
    wire_put_number(out, wanted.index);
    wire_end(out, begun);
}

struct program_case program_case_get(struct wire *in) {
    struct program_case wanted = {.series = wire_number(in)};
    wanted.index = wire_number(in);
    return wanted;
}

uint64_t file_identity(const struct stat *status) {
    const uint64_t facts[] = {status->st_dev, status->st_ino, (uint64_t)status->st_size,
                              (uint64_t)status->st_mtim.tv_sec, (uint64_t)status->st_mtim.tv_nsec};
    return hash_bytes(0, facts, sizeof facts);
}

void order_tmp_path(struct buffer *out, const char *tmp_root, const char *name, uint64_t serial) {
    int length = 0;
    while (length < LONGEST_FOLDER_NAME && isascii(name[length]) &&
           (isalnum((unsigned char)name[length]) || name[length] == '_')) {
        length++;
    }
    buffer_format(out, "%s/%.*s-%" PRIu64, tmp_root, length, name, serial);
}
