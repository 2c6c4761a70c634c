#include "plugins/check/inside.h"

#include "plugins/check/nested.h"
#include "plugins/check/series.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *given_name;

void inside_mark(const char *file, int line) {
    if (nested_mark) {
        *nested_mark = (struct tine_place){file, line};
    } else {
        tine_adapter_mark(file, line);
    }
}

void tcase_fn_start(const char *name, const char *file, int line) {
    given_name = name;
    inside_mark(file, line);
}

const char *tcase_name(void) {
    return given_name ? given_name : series_running_name();
}

void _mark_point(const char *file, int line) {
    (nested_mark ? inside_mark : tine_adapter_pass)(file, line);
}

void _ck_assert_failed(const char *file, int line, const char *expression, const char *format,
                       ...) {
    char message[BUFSIZ];
    if (format) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(message, sizeof message, format, arguments);
        va_end(arguments);
    }
    if (nested_mark) {
        nested_fail((struct tine_place){file, line}, format ? message : expression);
    }
    tine_adapter_fail(file, line, format ? message : expression);
}

/* Any child of a test can report a failure, and none outlives it, so a plain fork is enough. */
pid_t check_fork(void) {
    return fork();
}

void check_waitpid_and_exit(pid_t pid) {
    int status = 0;
    bool has_failed = pid > 0 && (TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) < 0 || status != 0);
    (nested_mark ? exit : tine_adapter_leave)(has_failed ? EXIT_FAILURE : EXIT_SUCCESS);
}

/* Past this size Check gives up on the whole run. Here no message is too long to report. */
void check_set_max_msg_size(size_t size) {
    (void)size;
}
