#include "runtime/case/journal.h"

#include "runtime/case/case.h"
#include "runtime/case/latest_notes.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    LONGEST_TEXT = 32 << 10,
    LONGEST_FRAMES = 4 << 10,
    /* The rest is for failures and skips, so that a flood of notes cannot crowd them out. */
    ROOM_FOR_REMARKS = JOURNAL_CAPACITY / 2,
    /* Likewise, a flood of the failures that an xfail excuses must leave room for the others. */
    ROOM_FOR_BODYS_ASSERTIONS = JOURNAL_CAPACITY / 8 * 7
};

static const char cut_mark[] = " [... the rest is cut]";

static char *reserve(size_t size, size_t capacity) {
    unsigned used = atomic_load(&slate->journal_size);
    while (used + size <= capacity) {
        if (atomic_compare_exchange_weak(&slate->journal_size, &used, used + (unsigned)size)) {
            return slate->journal + used;
        }
    }
    return NULL;
}

static size_t capacity_for(int kind) {
    if (kind == TINE_ASSERTION && current.phase == TINE_BODY) {
        return ROOM_FOR_BODYS_ASSERTIONS;
    }
    bool is_verdict = tine_finding_fails(kind) || kind == TINE_SKIP_REASON;
    return is_verdict || kind == ENTRY_INPUT || kind == ENTRY_RELIANCE ? JOURNAL_CAPACITY
                                                                       : ROOM_FOR_REMARKS;
}

static char *make_room(size_t size, int kind) {
    char *room = reserve(size, capacity_for(kind));
    if (!room && kind == ENTRY_LISTED) {
        slate_ask(REQUEST_TAKE_JOURNAL);
        room = reserve(size, JOURNAL_CAPACITY);
    }
    if (!room) {
        bool may_fail = tine_finding_fails(kind) || kind == ENTRY_RELIANCE;
        case_flag(REPORT_JOURNAL_FULL | (may_fail ? REPORT_FAILURES_CUT : 0));
    }
    return room;
}

static size_t measure(const char *format, va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    int size = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    return size < 0 ? 0 : (size_t)size;
}

/* Writes all but the text, and returns the place for that; NULL if there is no room. */
static char *begin_entry(const struct entry *entry, size_t text_size) {
    const char *subject = entry->subject ? entry->subject : current.subject;
    const char *file = entry->place.file ? entry->place.file : "";
    char frames[LONGEST_FRAMES] = "";
    if (entry->trace) {
        trace_describe(frames, sizeof frames, entry->trace);
    }
    struct entry_header header = {
        .size = (uint32_t)(sizeof header + strlen(subject) + strlen(file) + strlen(frames) + 3 +
                           text_size),
        .kind = (uint16_t)entry->kind,
        .phase = (uint16_t)current.phase,
        .line = entry->place.line,
    };
    char *next = make_room(header.size, entry->kind);
    if (!next) {
        return NULL;
    }
    next = mempcpy(next, &header, sizeof header);
    next = stpcpy(next, subject) + 1;
    next = stpcpy(next, file) + 1;
    return stpcpy(next, frames) + 1;
}

PRINTF_LIKE(2, 0)
static void write_entry(const struct entry *entry, const char *format, va_list arguments) {
    size_t whole_size = measure(format, arguments);
    size_t text_size = MIN(whole_size, LONGEST_TEXT) + 1;
    char *next = begin_entry(entry, text_size);
    if (!next) {
        return;
    }
    vsnprintf(next, text_size, format, arguments);
    if (whole_size > LONGEST_TEXT) {
        memcpy(next + text_size - sizeof cut_mark, cut_mark, sizeof cut_mark);
    }
}

void journal_add_bytes(const struct entry *entry, const void *bytes, size_t size) {
    char *next = slate ? begin_entry(entry, size + 1) : NULL;
    if (next) {
        memcpy(next, bytes, size);
        next[size] = '\0';
    }
}

void journal_vadd(const struct entry *entry, const char *format, va_list arguments) {
    int saved_errno = errno;
    if (!slate) {
        vdprintf(STDERR_FILENO, format, arguments);
        dprintf(STDERR_FILENO, "\n");
    } else {
        if (tine_finding_fails(entry->kind)) {
            case_flag(REPORT_FAILED);
        }
        write_entry(entry, format, arguments);
        if (tine_finding_fails(entry->kind)) {
            latest_notes_publish();
        }
    }
    errno = saved_errno;
}

void journal_add(const struct entry *entry, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    journal_vadd(entry, format, arguments);
    va_end(arguments);
}
