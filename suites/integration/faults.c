#include "suites/integration/faults.h"

#include "runtime/support/buffer.h"
#include "runtime/support/clock.h"
#include "suites/integration/emulation.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *const headers[] = {
    "assert.h",   "errno.h",    "fcntl.h",        "fenv.h",     "limits.h",      "locale.h",
    "math.h",     "pthread.h",  "signal.h",       "stdint.h",   "stdio.h",       "stdlib.h",
    "string.h",   "sys/mman.h", "sys/resource.h", "sys/stat.h", "sys/syscall.h", "sys/time.h",
    "sys/wait.h", "tine.h",     "unistd.h",
};

static const char trace_function[] =
    "__attribute__((unused)) static void trace(const char *word) {"
    "    int fd = open(\"trace\", O_WRONLY | O_APPEND | O_CREAT, 0600);"
    "    dprintf(fd, \"%s\\n\", word);"
    "    close(fd);"
    "}\n";

static const char *keep(struct buffer *text) {
    const char *kept = formatted("%s", buffer_string(text));
    buffer_dispose(text);
    return kept;
}

const char *faults_source(const struct fault *faults, size_t count) {
    struct buffer source = {0};
    buffer_add_string(&source, "#define _GNU_SOURCE 1\n");
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        buffer_format(&source, "#include <%s>\n", headers[i]);
    }
    buffer_add_string(&source, trace_function);
    for (size_t i = 0; i < count; i++) {
        buffer_format(&source, "%s\n", faults[i].code);
    }
    return keep(&source);
}

static bool is_heading(const char *line) {
    return strncmp(line, "__", 2) == 0 || strncmp(line, "=====", 5) == 0;
}

const char *faults_section(const struct run *run, const char *name) {
    const char *line = strstr(run->out, formatted(" %s _", name));
    line = line ? line : strstr(run->out, formatted("_ %s ", name));
    struct buffer section = {0};
    while (line && (line = strchr(line, '\n')) && !is_heading(++line)) {
        if (*line != '>') {
            buffer_add(&section, line, strcspn(line, "\n"));
            buffer_add_char(&section, '\n');
        }
    }
    return keep(&section);
}

static bool matches(const char *text, const char *pattern) {
    regex_t regex;
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB) != 0) {
        FAIL("not a regular expression: %s", pattern);
    }
    bool is_found = regexec(&regex, text, 0, NULL, 0) == 0;
    regfree(&regex);
    return is_found;
}

void faults_check(const struct run *run, const char *suite, const struct fault *faults,
                  size_t count) {
    for (const struct fault *fault = faults; fault < faults + count; fault++) {
        const char *start = formatted("\n%s::%s ", suite, fault->name);
        const char *line = strstr(run->out, start);
        const char *verdict = line ? line + strlen(start) : run->output;
        const char *section = faults_section(run, fault->name);
        bool is_right = line && strncmp(verdict, fault->verdict, strlen(fault->verdict)) == 0 &&
                        matches(section, fault->pattern);
        tine_check(TINE_SITE(TINE_EXPECTS, "faults_check", ""), is_right,
                   "under %s, %s should be %s and show /%s/, but:\n%.*s\n%.3000s", run->command,
                   fault->name, fault->verdict, fault->pattern,
                   (int)strcspn(verdict, line ? "\n" : ""), verdict, section);
    }
}

void faults_adopt_orphans(void) {
    ASSERT(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 || is_emulated());
}

void faults_check_no_orphans(void) {
    int64_t deadline = clock_now() + 5 * SECOND;
    for (pid_t pid; (pid = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        if (pid == 0 && clock_now() > deadline) {
            FAIL("a process has outlived the runner");
        }
        usleep(1000);
    }
}

void faults_check_no_temporary_files(const struct project *project) {
    ASSERT_EQ(RUN(project, "find", project->tmp, "-mindepth", "1")->output, "");
}
