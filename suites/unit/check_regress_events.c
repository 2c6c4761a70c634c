/* Event files, read as a config describes them. JSON is spelled here with ' for ". */
#include "runtime/support/files.h"
#include "suites/unit/unit.h"
#include "tools/regress/config.h"

#include <string.h>
#include <sys/mman.h>

static struct arena arena;
static struct config config;

static void dispose_all(void) {
    config_dispose(&config);
    arena_dispose(&arena);
}

static const char *file_holding(const char *text) {
    char *json = arena_string(&arena, text);
    for (char *quote = json; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    int fd = memfd_create("text", 0);
    ck_assert_int_eq(file_write_all(fd, json, strlen(json)), 0);
    return arena_format(&arena, "/proc/self/fd/%d", fd);
}

static const char *read_events(struct events *events, const char *format, const char *text) {
    const char *settings =
        arena_format(&arena,
                     "{'command': ['true'], 'outputs': ['out'], 'events': {%s},"
                     " 'entries': [{'name': 'a', 'file': 'a', 'kind': 'track'}]}",
                     format);
    ck_assert_pstr_eq(config_load(&arena, &config, file_holding(settings)), NULL);
    return events_read(&arena, events, file_holding(text), &config.events);
}

static const char *spell(const struct events *events) {
    const char *text = events->remainder;
    for (size_t i = 0; i < events->count; i++) {
        const struct event *event = &events->items[i];
        text =
            arena_format(&arena, "%s<%g %s", text, event->time, labels_text(&arena, event->labels));
        for (size_t k = 0; k < event->feature_count; k++) {
            const struct feature *feature = &event->features[k];
            const char *number = arena_format(&arena, "%g", feature->number);
            text = arena_format(&arena, "%s %s=%s", text, feature->name,
                                feature->text ? feature->text : number);
        }
        text = arena_format(&arena, "%s>", text);
    }
    return text;
}

struct reading {
    const char *format;
    const char *text;
    const char *result;
};

#define COLUMNS "'columns': ['time', 'labels', 'level']"

static const struct reading good[] = {
    {"", " [ ] ", ""},
    {"", "[{'time': 1, 'labels': ['kick', 'hat'], 'features': {'b': 2, 'a': 1}}]",
     "<1 hat+kick a=1 b=2>"},
    {"", "\xEF\xBB\xBF[\r\n{'time': 2} ,\r\n{'time': 1, 'labels': 'caf\xC3\xA9'}\r\n]\r\n",
     "<1 caf\xC3\xA9><2 (no label)>"},
    {"", "[0.5,1, 2e0]", "<0.5 (no label)><1 (no label)><2 (no label)>"},
    {"", "[{'time': 1, 'labels': 36, 'velocity': 99, 'open': true}]",
     "<1 36 open=true velocity=99>"},
    {"", "[{'time': 1, 'labels': 'a', 'features': {'mfcc': [3, 4], 'band': {'low': 5}}}]",
     "<1 a band.low=5 mfcc[0]=3 mfcc[1]=4>"},
    {"'time': 't', 'labels': 'drums', 'features': 'f', 'ignore': ['id', 'noise']",
     "[{'t': 1, 'drums': ['a'], 'f': {'x': 2, 'noise': 3}, 'id': 7}]", "<1 a x=2>"},
    {"'list': 'hits', 'ignore': ['date']", "{'hits': [1], 'date': 'today', 'bpm': 0.5}",
     "{\"bpm\":0.5}<1 (no label)>"},
    {COLUMNS, "# hits\r\n\r\n 2\tsnare  0.5 \r\n1 kick loud",
     "<1 kick level=loud><2 snare level=0.5>"},
    {COLUMNS, "1 a 2\r2 b 3\r", "<1 a level=2><2 b level=3>"},
    {COLUMNS ", 'separator': ',', 'header': true", "t,drum,level\n'1', 'open hat' ,\n",
     "<1 open hat>"},
    {COLUMNS ", 'separator': ','", "1,808;a;b,2\n1.5,c,3", "<1 808;a;b level=2><1.5 c level=3>"},
    {"'columns': [['time'], ['labels', 'time', 'end']]", "0.5\n60\t1\t2\t\n3\n",
     "<0.5 (no label)><1 60 end=2><3 (no label)>"},
    {"'json_lines': true", "{'time': 2, 'a': 1}\r\n\r\n 1 \n{'time': 3}",
     "<1 (no label)><2 (no label) a=1><3 (no label)>"},
    {"'json_lines': true", "", ""},
};

START_TEST(reads_each_spelling) {
    struct events events;
    ck_assert_pstr_eq(read_events(&events, good[_i].format, good[_i].text), NULL);
    ck_assert_str_eq(spell(&events), good[_i].result);
}
END_TEST

static const struct reading bad[] = {
    {"", "{}", ":1: expected a list of events"},
    {"", "[{'time': 1},\n{'time': 2}", ":2: expected ',' or ']'"},
    {"", "[{'time': 1},\n\n{'time': NaN}]", ":3: invalid token"},
    {"", "[{'time': 1},]", ":1: unexpected token"},
    {"", "[]\n[]", ":2: expected the end of the file"},
    {"", "[{'time': 1, 'time': 2}]", ":1: duplicate object key"},
    {"", "[{'time': 1}, {'t': 2}]", ": event 2: \"time\" is missing"},
    {"", "[{'time': '1'}]", ": event 1: \"time\" is not a number"},
    {"", "[{'time': 1, 'labels': [{}]}]", ": event 1: \"labels\" is not a label"},
    {"'list': 'hits'", "[1]", ": has no list under \"hits\""},
    {COLUMNS, "1 a 2\r\n0,5 b 3", ":2: the time '0,5' is not a number"},
    {COLUMNS, "nan a 2", ":1: the time 'nan' is not a number"},
    {COLUMNS, "1 a", ":1: 2 fields, but the config names 3 columns"},
    {COLUMNS, "1 open hat 2", ":1: 4 fields, but the config names 3 columns"},
    {COLUMNS ", 'header': true", "1 a 2", ":1: expected a header"},
    {COLUMNS ", 'header': true", "level labels time\n1 a 2", ":1: 'level' is column 1 here"},
    {COLUMNS, "#N/A a 2", ":1: the time '#N/A' is not a number"},
    {COLUMNS ", 'separator': ','", "0,5;kick;0,81", "'0,5;kick;0,81' seem to have decimal commas"},
    {COLUMNS ", 'separator': ','", "0,5\topen hat\t0,8\n-1,5e-3\ta\t1", "decimal commas"},
    {"'columns': ['time', 'labels'], 'separator': ','", "0,5 kick\n1,25 hat", "decimal commas"},
    {"'columns': [['time'], ['labels', 'time', 'end']]", "1\n60 1", ":2: 2 fields"},
    {"'json_lines': true", "1\n{'time': 2", ":2: '}' expected"},
    {"'json_lines': true", "0.5 0.8", ":1: expected the end of the line"},
};

START_TEST(names_the_place_of_each_fault) {
    struct events events;
    const char *problem = read_events(&events, bad[_i].format, bad[_i].text);
    ck_assert_msg(problem && strstr(problem, bad[_i].result), "%s", problem ? problem : "accepted");
}
END_TEST

Suite *unit_suite(void) {
    TCase *cases = tcase_create("events");
    tcase_add_checked_fixture(cases, NULL, dispose_all);
    tcase_add_loop_test(cases, reads_each_spelling, 0, COUNT_OF(good));
    tcase_add_loop_test(cases, names_the_place_of_each_fault, 0, COUNT_OF(bad));
    Suite *suite = suite_create("regress events");
    suite_add_tcase(suite, cases);
    return suite;
}
