#include "plugins/check/logs.h"

#include "runtime/support/clock.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

struct log_format {
    void (*begin)(FILE *file, const struct logs *logs);
    void (*begin_suite)(FILE *file, const char *name);
    void (*add_result)(FILE *file, const TestResult *result, size_t number);
    const char *suite_end;
    void (*end)(FILE *file, const struct logs *logs);
};

static enum print_output resolved(enum print_output mode) {
    static const char *const names[] = {
        [CK_SILENT] = "silent", [CK_MINIMAL] = "minimal", [CK_VERBOSE] = "verbose"};
    if (mode != CK_ENV) {
        return mode;
    }
    const char *wish = getenv("CK_VERBOSITY");
    for (size_t i = 0; wish && i < COUNT_OF(names); i++) {
        if (names[i] && text_equal(names[i], wish)) {
            return (enum print_output)i;
        }
    }
    return CK_NORMAL;
}

static const char *vagueness_of(const TestResult *result) {
    return result->type == CK_ERROR ? "(after this point) " : "";
}

static void print_result(FILE *file, const TestResult *result, size_t number) {
    static const char letters[] = {[CK_PASS] = 'P', [CK_FAILURE] = 'F', [CK_ERROR] = 'E'};
    (void)number;
    fprintf(file, "%s:%d:%c:%s:%s:%d: %s%s\n", result->place.file, result->place.line,
            result->context == CK_CTX_TEST ? letters[result->type] : 'S', result->tcase,
            result->name, result->iteration, vagueness_of(result), result->message);
}

static void print_totals(FILE *file, const SRunner *runner) {
    size_t counts[CK_ERROR + 1] = {0};
    size_t total = runner->results.count;
    for (size_t i = 0; i < total; i++) {
        counts[runner->results.items[i]->type]++;
    }
    fprintf(file, "%zu%%: Checks: %zu, Failures: %zu, Errors: %zu\n",
            total > 0 ? 100 * counts[CK_PASS] / total : 100, total, counts[CK_FAILURE],
            counts[CK_ERROR]);
}

void srunner_print(SRunner *runner, enum print_output mode) {
    mode = resolved(mode);
    if (mode == CK_SILENT || mode == CK_SUBUNIT) {
        return;
    }
    print_totals(stdout, runner);
    for (size_t i = 0; mode != CK_MINIMAL && i < runner->results.count; i++) {
        if (mode == CK_VERBOSE || runner->results.items[i]->type != CK_PASS) {
            print_result(stdout, runner->results.items[i], i);
        }
    }
}

static void console_begin(FILE *file, const struct logs *logs) {
    (void)logs;
    fputs("Running suite(s):", file);
}

static void console_begin_suite(FILE *file, const char *name) {
    fprintf(file, " %s\n", name);
}

static void console_end(FILE *file, const struct logs *logs) {
    (void)file;
    srunner_print(logs->runner, logs->mode);
}

static void subunit_add_result(FILE *file, const TestResult *result, size_t number) {
    (void)number;
    fprintf(file, "test: %s:%s\n", result->tcase, result->name);
    if (result->type == CK_PASS) {
        fprintf(file, "success: %s:%s\n", result->tcase, result->name);
    } else {
        fprintf(file, "%s: %s:%s [\n%s:%d: %s%s\n]\n",
                result->type == CK_FAILURE ? "failure" : "error", result->tcase, result->name,
                result->place.file, result->place.line, vagueness_of(result), result->message);
    }
}

static void subunit_end(FILE *file, const struct logs *logs) {
    (void)logs;
    fputc('\n', file);
}

static void plain_begin_suite(FILE *file, const char *name) {
    fprintf(file, "Running suite %s\n", name);
}

static void plain_end(FILE *file, const struct logs *logs) {
    fputs("Results for all suites run:\n", file);
    print_totals(file, logs->runner);
}

static void tap_add_result(FILE *file, const TestResult *result, size_t number) {
    fprintf(file, "%s %zu - %s:%s:%s: ", result->type == CK_PASS ? "ok" : "not ok", number,
            result->place.file, result->tcase, result->name);
    /* Further lines are comments, so that none of them can pass for a result. */
    for (const char *next = result->message; *next; next++) {
        fputc(*next, file);
        fputs(*next == '\n' ? "# " : "", file);
    }
    fputc('\n', file);
}

static void tap_end(FILE *file, const struct logs *logs) {
    fprintf(file, "1..%zu\n", logs->runner->results.count - logs->first_result);
}

/* An XML library would come into the tests' process, where it could displace the user's own. */
static void xml_add_text(FILE *file, const char *text, size_t size) {
    static const char special[] = "\"'<>&\t\n";
    static const char *const entities[] = {"quot", "apos", "lt", "gt", "amp", "#x9", "#xA"};
    struct buffer visible = {0};
    text_add_visible(&visible, text, size);
    for (const char *next = buffer_string(&visible); *next; next++) {
        const char *found = strchr(special, *next);
        if (found) {
            fprintf(file, "&%s;", entities[found - special]);
        } else {
            fputc(*next, file);
        }
    }
    buffer_dispose(&visible);
}

static void xml_add_element(FILE *file, const char *indent, const char *tag, const char *text) {
    fprintf(file, "%s<%s>", indent, tag);
    xml_add_text(file, text, strlen(text));
    fprintf(file, "</%s>\n", tag);
}

static void xml_add_duration(FILE *file, const char *indent, int64_t nanoseconds) {
    int64_t known = nanoseconds < 0 ? -SECOND : nanoseconds;
    fprintf(file, "%s<duration>%" PRId64 ".%06" PRId64 "</duration>\n", indent, known / SECOND,
            known % SECOND / 1000);
}

static void xml_begin(FILE *file, const struct logs *logs) {
    char date[sizeof "2000-01-01 00:00:00"] = "";
    struct tm local;
    if (localtime_r(&logs->date, &local)) {
        strftime(date, sizeof date, "%F %T", &local);
    }
    fputs("<?xml version=\"1.0\"?>\n<?xml-stylesheet type=\"text/xsl\" "
          "href=\"http://check.sourceforge.net/xml/check_unittest.xslt\"?>\n"
          "<testsuites xmlns=\"http://check.sourceforge.net/ns\">\n",
          file);
    xml_add_element(file, "  ", "datetime", date);
}

static void xml_begin_suite(FILE *file, const char *name) {
    fputs("  <suite>\n", file);
    xml_add_element(file, "    ", "title", name);
}

static void xml_add_result(FILE *file, const TestResult *result, size_t number) {
    static const char *const words[] = {
        [CK_PASS] = "success", [CK_FAILURE] = "failure", [CK_ERROR] = "error"};
    static const char indent[] = "      ";
    (void)number;
    const char *path = result->place.file;
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    fprintf(file, "    <test result=\"%s\">\n%s<path>", words[result->type], indent);
    xml_add_text(file, slash ? path : ".", slash ? (size_t)(slash - path) : 1);
    fprintf(file, "</path>\n%s<fn>", indent);
    xml_add_text(file, name, strlen(name));
    fprintf(file, ":%d</fn>\n", result->place.line);
    xml_add_element(file, indent, "id", result->name);
    fprintf(file, "%s<iteration>%d</iteration>\n", indent, result->iteration);
    xml_add_duration(file, indent, result->nanoseconds);
    xml_add_element(file, indent, "description", result->tcase);
    xml_add_element(file, indent, "message", result->message);
    fputs("    </test>\n", file);
}

static void xml_end(FILE *file, const struct logs *logs) {
    xml_add_duration(file, "  ", clock_now() - logs->began);
    fputs("</testsuites>\n", file);
}

static const struct log_format console = {console_begin, console_begin_suite, NULL, "",
                                          console_end};
static const struct log_format subunit = {NULL, NULL, subunit_add_result, "", subunit_end};
static const struct log_format file_formats[] = {
    [LOG_TEXT] = {NULL, plain_begin_suite, print_result, "", plain_end},
    [LOG_XML] = {xml_begin, xml_begin_suite, xml_add_result, "  </suite>\n", xml_end},
    [LOG_TAP] = {NULL, NULL, tap_add_result, "", tap_end},
};

static void write_log(FILE *file, const struct log_format *format, const struct logs *logs) {
    const SRunner *runner = logs->runner;
    size_t next = logs->first_result;
    if (format->begin) {
        format->begin(file, logs);
    }
    for (size_t i = 0; i < logs->suites_run.count; i++) {
        size_t suite = logs->suites_run.items[i];
        if (format->begin_suite) {
            format->begin_suite(file, runner->suites.items[suite]->name);
        }
        for (; format->add_result && next < runner->results.count &&
               runner->results.items[next]->suite == suite;
             next++) {
            format->add_result(file, runner->results.items[next], next - logs->first_result + 1);
        }
        fputs(format->suite_end, file);
    }
    format->end(file, logs);
}

static _Noreturn void fail_to_write(const char *path) {
    char message[BUFSIZ];
    snprintf(message, sizeof message, "cannot write the log %s: %s", path, strerror(errno));
    tine_adapter_fail("", 0, message);
}

bool logs_are_wanted(SRunner *runner) {
    return srunner_has_log(runner) || srunner_has_xml(runner) || srunner_has_tap(runner);
}

void logs_open(struct logs *logs, SRunner *runner, enum print_output mode) {
    *logs = (struct logs){
        .runner = runner,
        .mode = resolved(mode),
        .paths = {[LOG_TEXT] = srunner_log_fname(runner),
                  [LOG_XML] = srunner_xml_fname(runner),
                  [LOG_TAP] = srunner_tap_fname(runner)},
        .date = time(NULL),
        .began = clock_now(),
        .first_result = runner->results.count,
    };
    for (size_t kind = 0; kind < LOG_KIND_COUNT && !tine_adapter_is_listing(); kind++) {
        const char *path = logs->paths[kind];
        if (path) {
            logs->files[kind] = text_equal(path, "-") ? stdout : fopen(path, "we");
        }
        if (path && !logs->files[kind]) {
            fail_to_write(path);
        }
    }
}

void logs_add_suite(struct logs *logs, size_t suite) {
    LIST_ADD(&logs->arena, &logs->suites_run, suite);
}

void logs_close(struct logs *logs) {
    if (logs->mode != CK_SILENT) {
        write_log(stdout, logs->mode == CK_SUBUNIT ? &subunit : &console, logs);
    }
    for (size_t kind = 0; kind < LOG_KIND_COUNT; kind++) {
        FILE *file = logs->files[kind];
        if (!file) {
            continue;
        }
        write_log(file, &file_formats[kind], logs);
        if (file != stdout && (ferror(file) || fclose(file) != 0)) {
            fail_to_write(logs->paths[kind]);
        }
    }
    arena_dispose(&logs->arena);
}
