/* The words of the --json stream, for its writer and its readers. The manual is docs/reports.md. */
#ifndef PLUGINS_JSON_FORMAT_H
#define PLUGINS_JSON_FORMAT_H

#include <tine/plugin.h>

#define FORMAT_VERSION 1

static const char *const format_finding_kinds[TINE_FINDING_KIND_COUNT] = {
    [TINE_ASSERTION] = "assertion",       [TINE_CRASH] = "crash",
    [TINE_TIMEOUT] = "timeout",           [TINE_EARLY_EXIT] = "early_exit",
    [TINE_SANITIZER] = "sanitizer",       [TINE_MISUSE] = "misuse",
    [TINE_SKIP_REASON] = "skip_reason",   [TINE_NOTE_TEXT] = "note",
    [TINE_TABLE_ROW] = "table_row",       [TINE_WARNING] = "warning",
    [TINE_ATTACHMENT] = "attachment",     [TINE_UPDATED_REF] = "updated_ref",
    [TINE_UPDATE_OFFER] = "update_offer", [TINE_MEASUREMENT] = "measurement",
    [TINE_ATTEMPT] = "attempt",
};

static const char *const format_notice_kinds[] = {
    [TINE_NOTICE_INFO] = "info",
    [TINE_NOTICE_WARNING] = "warning",
    [TINE_NOTICE_COLLECTION_ERROR] = "collection_error",
    [TINE_NOTICE_ERROR] = "error",
};

#endif
