#include "plugins/unity/verdict.h"

#include <stdio.h>
#include <tine/adapter.h>

TINE_API void UnityIgnore(const char *message, unsigned long line);

static bool has_called_ignore;
static char ignore_reason[BUFSIZ];

void UnityIgnore(const char *message, unsigned long line) {
    has_called_ignore = true;
    snprintf(ignore_reason, sizeof ignore_reason, "%s", message ? message : "");
    ((void (*)(const char *, unsigned long))tine_adapter_suspend("UnityIgnore"))(message, line);
}

static void report_failure(const char *message) {
    tine_adapter_report(&(struct tine_failure){
        .message = message,
        .printed_message = ":FAIL:? *(.+)$",
        .printed_place = "^\\.*([^:]+):([0-9]+):.*:FAIL",
    });
}

void verdict_give(enum storage_verdict verdict) {
    switch (verdict) {
    case STORAGE_PASSED:
        break;
    case STORAGE_FAILED:
        tine_adapter_end_failed_child();
        report_failure("Unity failed it");
        break;
    case STORAGE_IGNORED:
        tine_adapter_skip(*ignore_reason ? ignore_reason : "ignored");
        break;
    case STORAGE_LEFT_OUT:
        tine_adapter_skip("Unity's own filter leaves it out");
        break;
    case STORAGE_UNREADABLE:
        report_failure("Unity's counts cannot be read; give its counters and lines one type");
        break;
    }
    if (has_called_ignore) {
        tine_adapter_resume("UnityIgnore");
        has_called_ignore = false;
        *ignore_reason = '\0';
    }
}

/* Built without setjmp(), Unity's assertions only raise a flag. */
void tine_adapter_after_own_test(void) {
    if (storage_has_new_flag()) {
        report_failure("one of Unity's assertions failed");
    }
}
