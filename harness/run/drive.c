#include "harness/run/drive.h"

#include "harness/judge/findings.h"

#include <stdlib.h>

struct asked {
    size_t question_offset;
    size_t question_size;
    double timeout;
    uint32_t flags;
};

struct wave {
    struct buffer asked;      /* of struct asked */
    struct buffer questions;  /* one after another */
    struct buffer given_back; /* of uint32_t numbers; the last is started first */
    size_t next;              /* the first that has never been started */
    size_t end;               /* those from here on are not wanted */
};

struct drive {
    struct results *results;
    struct job_run *job;
    const struct driver *driver;
    void *state;
    struct wave wave;
    size_t running;
    struct report total; /* the times of all attempts, and whether any asserted */
    bool is_over;        /* its driver has asked for nothing */
    bool is_abandoned;
    const struct details *obstacle;
    struct details *references; /* that the attempts which the driver has dropped would update */
};

void wave_add(struct wave *wave, const struct attempt *attempt) {
    struct asked asked = {.question_offset = wave->questions.size,
                          .question_size = attempt->question.size,
                          .timeout = attempt->timeout,
                          .flags = attempt->flags};
    buffer_add(&wave->asked, &asked, sizeof asked);
    buffer_add(&wave->questions, attempt->question.bytes, attempt->question.size);
    wave->end++;
}

static struct asked *asked_at(const struct wave *wave, size_t number) {
    return (struct asked *)wave->asked.bytes + number;
}

static void wave_cut(struct wave *wave, size_t end) {
    uint32_t *numbers = (uint32_t *)wave->given_back.bytes;
    size_t kept = 0;
    for (size_t i = 0; i < wave->given_back.size / sizeof *numbers; i++) {
        if (numbers[i] < end) {
            numbers[kept++] = numbers[i];
        }
    }
    wave->given_back.size = kept * sizeof *numbers;
    wave->next = wave->next < end ? wave->next : end;
    wave->end = end;
}

void drive_open(struct results *results, struct job_run *job, const struct driver *driver) {
    job->drive = memory_new(1, sizeof *job->drive);
    *job->drive = (struct drive){.results = results,
                                 .job = job,
                                 .driver = driver,
                                 .state = driver->open(results->settings, job->planned)};
}

size_t drive_waiting(const struct drive *drive) {
    const struct wave *wave = &drive->wave;
    return wave->end - wave->next + wave->given_back.size / sizeof(uint32_t);
}

size_t drive_running(const struct drive *drive) {
    return drive->running;
}

bool drive_advance(struct drive *drive) {
    if (drive->running + drive_waiting(drive) == 0 && !drive->is_abandoned && !drive->is_over) {
        wave_cut(&drive->wave, 0);
        drive->wave.asked.size = 0;
        drive->wave.questions.size = 0;
        drive->driver->ask(drive->state, &drive->wave);
        drive->is_over = drive->wave.end == 0;
    }
    return drive->running + drive_waiting(drive) > 0;
}

uint32_t drive_start(struct drive *drive, struct attempt *attempt) {
    struct wave *wave = &drive->wave;
    uint32_t number = 0;
    if (wave->given_back.size > 0) {
        wave->given_back.size -= sizeof number;
        memcpy(&number, wave->given_back.bytes + wave->given_back.size, sizeof number);
    } else {
        number = (uint32_t)wave->next++;
    }
    const struct asked *asked = asked_at(wave, number);
    const char *question =
        asked->question_size > 0 ? wave->questions.bytes + asked->question_offset : "";
    *attempt = (struct attempt){
        {question, asked->question_size}, asked->timeout, asked->flags | ORDER_IS_DRIVEN};
    drive->running++;
    return number;
}

void drive_give_back(struct drive *drive, uint32_t number) {
    drive->running--;
    if (number < drive->wave.end) {
        buffer_add(&drive->wave.given_back, &number, sizeof number);
    }
}

static void add_to_total(struct report *total, const struct report *report) {
    total->flags |= report->flags & REPORT_ASSERTED;
    total->timed_ns += report->timed_ns;
    total->waited_ns += report->waited_ns;
    total->elapsed_ns += report->elapsed_ns;
}

static void keep_references(struct drive *drive, const struct details *dropped) {
    for (size_t i = 0; dropped && i < dropped->findings.count; i++) {
        const struct tine_finding *finding = &dropped->findings.items[i];
        if (finding->kind == TINE_UPDATED_REF) {
            drive->references = drive->references ? drive->references : details_keep(details_new());
            details_add(drive->references, finding->kind, finding->phase, finding->subject, "%s",
                        finding->text.bytes);
        }
    }
}

void drive_take(struct drive *drive, uint32_t number, const struct report *report,
                uint64_t serial) {
    drive->running--;
    if (number >= drive->wave.end) {
        return;
    }
    add_to_total(&drive->total, report);
    struct attempt_end end = {number, report, NULL};
    if (!report_is_quiet(report)) {
        end.details = results_read(drive->results, drive->job, report, serial);
    }
    if (!drive->driver->take(drive->state, &end)) {
        wave_cut(&drive->wave, (size_t)number + 1);
    }
    keep_references(drive, end.details);
    results_discard(end.details);
}

void drive_abandon(struct drive *drive, const struct details *lasting_details) {
    wave_cut(&drive->wave, 0);
    drive->is_abandoned = true;
    drive->obstacle = drive->obstacle ? drive->obstacle : lasting_details;
}

bool drive_close(struct drive *drive) {
    struct details *details = drive->driver->close(drive->state);
    if (drive->references) {
        details = details ? details : details_new();
        details_merge(details, drive->references);
    }
    bool is_done = true;
    if (drive->is_abandoned) {
        results_discard(details);
    } else {
        is_done = results_conclude(drive->results, drive->job, details, &drive->total);
    }
    if (drive->obstacle) {
        results_impose(drive->results, drive->job, drive->obstacle);
    }
    drive->job->drive = NULL;
    buffer_dispose(&drive->wave.asked);
    buffer_dispose(&drive->wave.questions);
    buffer_dispose(&drive->wave.given_back);
    free(drive);
    return is_done;
}
