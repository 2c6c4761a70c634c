/* --junit-xml, in the form that pytest writes. */
#include "plugins/junit/xml.h"
#include "plugins/report/describe.h"
#include "plugins/report/document.h"
#include "plugins/report/machine.h"
#include "runtime/support/text.h"

#include <time.h>

static struct document document = {.option = "junit-xml"};
static struct xml cases;
static struct buffer scratch;

/* GitLab links to a case's `file`, which the schema of Jenkins' xUnit plugin forbids. */
static bool has_places;

/* Failures of the run itself, each written as one more case. */
static size_t run_errors;

static struct tine_text scratch_text(void) {
    return (struct tine_text){buffer_string(&scratch), scratch.size};
}

/* "folder/test_ring.so::Group::test_name" is in the class "folder.test_ring.Group". */
static const char *class_name(const struct tine_case *test) {
    const char *suite = test->suite + strspn(test->suite, "./");
    scratch.size = 0;
    bool has_ending = text_ends_with(suite, ".so") || text_ends_with(suite, ".c");
    buffer_add(&scratch, suite, has_ending ? (size_t)(strrchr(suite, '.') - suite) : strlen(suite));
    for (char *slash = buffer_string(&scratch); (slash = strchr(slash, '/'));) {
        *slash = '.';
    }
    size_t known = strlen(test->suite) + strlen("::") + strlen(test->name);
    size_t whole = strlen(test->id);
    const char *groups = test->id + strlen(test->suite);
    for (size_t i = 1; known + i < whole; i++) {
        if (groups[i] != ':') {
            buffer_add_char(&scratch, groups[i]);
        } else if (groups[i - 1] == ':') {
            buffer_add_char(&scratch, '.');
        }
    }
    return buffer_string(&scratch);
}

static void add_verdict(const char *element, const char *type, const char *message,
                        struct tine_text details) {
    xml_begin(&cases, element);
    if (type) {
        xml_attribute(&cases, "type", type);
    }
    xml_attribute(&cases, "message", message);
    xml_text(&cases, details);
    xml_end(&cases);
}

static void add_outcome(const struct tine_run *run, const struct tine_result *result) {
    static const struct {
        const char *element;
        const char *type;
    } forms[TINE_OUTCOME_COUNT] = {
        [TINE_FAILED] = {"failure", NULL},
        [TINE_ERROR] = {"error", NULL},
        [TINE_SKIPPED] = {"skipped", "pytest.skip"},
        [TINE_XFAIL] = {"skipped", "pytest.xfail"},
        [TINE_XPASS] = {"failure", "xpass"},
        [TINE_FLAKY] = {"flakyFailure", "flaky"}, /* as Maven Surefire has it */
    };
    scratch.size = 0;
    if (describe_has_failure(result)) {
        describe_failure(&scratch, &style_plain, result);
        describe_rerun(&scratch, run, result);
    } else {
        buffer_add_string(&scratch, result->reason);
    }
    add_verdict(forms[result->outcome].element, forms[result->outcome].type, result->reason,
                scratch_text());
}

static void add_output(const char *element, struct tine_text text) {
    if (text.size > 0) {
        xml_begin(&cases, element);
        xml_text(&cases, text);
        xml_end(&cases);
    }
}

static void begin_case(const char *class, const char *name, double seconds) {
    xml_begin(&cases, "testcase");
    xml_attribute(&cases, "classname", class);
    xml_attribute(&cases, "name", name);
    xml_number(&cases, "time", "%.6f", seconds);
}

static void end_case(void) {
    xml_end(&cases);
    xml_newline(&cases);
}

static void add_run_error(const char *name, const char *message, const char *details) {
    begin_case("", name, 0);
    add_verdict("error", NULL, message, style_text(details));
    end_case();
    run_errors++;
}

static int on_configure(struct tine_run *run) {
    const char *family = run->option("junit-family");
    has_places = !family || text_equal(family, "xunit1");
    if (!has_places && !text_equal(family, "xunit2")) {
        return run->fail("--junit-family: expected xunit1 or xunit2, not '%s'", family);
    }
    run->keep_output = true;
    run_errors = 0;
    xml_open(&cases, &document.body.text);
    return document_check(&document, run);
}

static int on_result(const struct tine_run *run, const struct tine_result *result) {
    const struct tine_case *test = result->test;
    begin_case(class_name(test), test->name, result->seconds);
    if (has_places && *test->place.file) {
        xml_attribute(&cases, "file", test->place.file);
        xml_number(&cases, "line", "%d", test->place.line);
    }
    if (result->outcome != TINE_PASSED) {
        add_outcome(run, result);
    }
    add_output("system-out", result->out);
    add_output("system-err", result->err);
    end_case();
    return document_settle(&document, run);
}

static int on_notice(const struct tine_run *run, const struct tine_notice *notice) {
    if (describe_is_error(notice)) {
        bool collecting = notice->kind == TINE_NOTICE_COLLECTION_ERROR;
        add_run_error(*notice->subject ? notice->subject : "run",
                      collecting ? "collection failure" : "the run failed", notice->text);
    }
    return document_settle(&document, run);
}

static void add_timestamp(struct xml *head, time_t when) {
    char text[sizeof "2000-01-01T00:00:00"];
    struct tm parts;
    if (localtime_r(&when, &parts) && strftime(text, sizeof text, "%FT%T", &parts) > 0) {
        xml_attribute(head, "timestamp", text);
    }
}

static int write_head(const struct tine_run *run) {
    const size_t *outcomes = run->outcomes;
    struct xml head;
    xml_open(&head, &document.head);
    xml_declare(&head);
    xml_begin(&head, "testsuites");
    xml_begin(&head, "testsuite");
    xml_attribute(&head, "name", "tine");
    xml_number(&head, "errors", "%zu", outcomes[TINE_ERROR] + run_errors);
    xml_number(&head, "failures", "%zu", outcomes[TINE_FAILED] + outcomes[TINE_XPASS]);
    xml_number(&head, "skipped", "%zu", outcomes[TINE_SKIPPED] + outcomes[TINE_XFAIL]);
    xml_number(&head, "tests", "%zu", run->finished + run_errors);
    xml_number(&head, "time", "%.3f", run->seconds);
    add_timestamp(&head, (time_t)run->started);
    xml_attribute(&head, "hostname", machine_name());
    xml_newline(&head);
    return xml_close(&head);
}

static int on_finish(const struct tine_run *run) {
    const char *unfinished = describe_unfinished(run);
    if (unfinished) {
        add_run_error("run", unfinished, unfinished);
    }
    buffer_dispose(&scratch);
    if (xml_flush(&cases) != 0 || write_head(run) != 0) {
        return run->fail("cannot encode %s", run->option(document.option));
    }
    buffer_add_string(&document.tail, "</testsuite></testsuites>\n");
    return document_save(&document, run);
}

const struct tine_plugin tine_plugin = {
    .version = TINE_PLUGIN_VERSION,
    .name = "junit",
    .is_report = true,
    .can_finish_again = true,
    .configure = on_configure,
    .result = on_result,
    .notice = on_notice,
    .finish = on_finish,
};
