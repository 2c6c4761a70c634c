/* What a case tells the runner. Safe from any thread, child or signal handler; needs no malloc. */
#ifndef RUNTIME_CASE_JOURNAL_H
#define RUNTIME_CASE_JOURNAL_H

#include "runtime/case/trace.h"
#include "runtime/protocol/messages.h"

struct entry {
    int kind;            /* enum tine_finding_kind, or an ENTRY_; some kinds fail the case */
    const char *subject; /* NULL for the fixture or file at work */
    struct tine_place place;
    const struct trace *trace;
};

/* A long text is cut, with a mark. Outside the host, the text goes to stderr. */
PRINTF_LIKE(2, 3) void journal_add(const struct entry *entry, const char *format, ...);
PRINTF_LIKE(2, 0)
void journal_vadd(const struct entry *entry, const char *format, va_list arguments);

/* An entry that fails nothing, and holds data in the place of a text. */
void journal_add_bytes(const struct entry *entry, const void *bytes, size_t size);

#endif
