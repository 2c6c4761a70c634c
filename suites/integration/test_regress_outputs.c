/* tine-regress: the ways to compare an output, and the shapes that events come in. */
#include "suites/integration/test_regress.h"

#include <math.h>
#include <sndfile.h>

MARK_FILE(integration, slow);

/* Archives a run whose program copies the file "wanted" to `output`. */
static const char *run_copying(struct project *project, const char *output, const char *settings) {
    configure_script(project, formatted("cat \"$home/wanted\" >%s", output),
                     formatted("'outputs': ['%s']%s%s", output, *settings ? ", " : "", settings));
    return archive_run(project, 0);
}

struct texts {
    const char *id;
    const char *output;
    const char *settings;
    const char *before;
    const char *after;
    int status;
    const char *message;
};

#define NO_EVENTS "'events': false"
#define LOOSE_JSON                                                                       \
    NO_EVENTS ", 'compare': {'a': {'as': 'json', 'ignore': ['date'], 'tolerance': 0.01," \
              " 'absolute_tolerance': 0.5}}"
#define SPANS "'events': {'columns': ['time', 'end'], 'separator': ',', 'header': true}"
#define ABSOLUTE "'events': {'feature_absolute_tolerance': 1e-6}"

PARAMS(struct texts, texts,
       {.id = "not_compared",
        "a.pdf",
        "'compare': {'a.pdf': 'none'}",
        "Monday",
        "Friday",
        0,
        "song: unchanged\n  a.pdf: differs, and is not compared"},
       {.id = "json_respelled",
        "a.json",
        NO_EVENTS,
        "{'a': [1, 'é'], 'b': 2}",
        "{'b':2.0,\r\n'a':[1e0,'\\u00e9']}",
        0,
        "song: unchanged"},
       {.id = "json_changed",
        "a.json",
        NO_EVENTS,
        "{'a': {'b': [1, 0.1]}, 'c': null, 'd': 1}",
        "{'a': {'b': [1, 0.2, 3]}, 'd': '1', 'e': 0}",
        1,
        "a.json: a.b[1] 0.1->0.2, a.b[2] (none)->3, c null->(none) and 2 more"},
       {.id = "json_hash",
        "a.json",
        NO_EVENTS,
        "[9007199254740992]",
        "[9007199254740993]",
        1,
        "[0] 9007199254740992->9007199254740993"},
       {.id = "json_as_bytes",
        "a.json",
        NO_EVENTS ", 'compare': {'a.json': 'bytes'}",
        "[NaN]",
        "[ NaN]",
        1,
        "differs from byte 2"},
       {.id = "json_within",
        "a",
        LOOSE_JSON,
        "[{'date': 1}, 0, 1000]",
        "[{'date': 2}, 0.4, 1009]",
        0,
        "song: unchanged"},
       {.id = "json_beyond",
        "a",
        LOOSE_JSON,
        "[0, 1000]",
        "[0.6, 1011]",
        1,
        "[0] 0->0.6, [1] 1000->1011"},
       {.id = "lines_changed",
        "a.jsonl",
        "",
        "{'a': 1, 'b': 2}\n3\n",
        "{'b':2,'a':1}\r\n\r\n4",
        1,
        "a.jsonl: [1] 3->4\n"},
       {.id = "lines_broken", "a.jsonl", "", "1\n", "1\n{", 1, "differs from byte 3; "},
       {.id = "event_lines",
        "a.jsonl",
        "'events': {}",
        "{'time': 1}\n",
        "{'time': 1}\n{'time': 2}",
        1,
        "events 1->2 (+1): 1 added"},
       {.id = "no_events",
        "a",
        "'events': {'columns': ['time'], 'allow_empty': true}",
        "1\n",
        "",
        1,
        "events 1->0 (-1): 0 added, 1 lost"},
       {.id = "header_swapped",
        "a",
        SPANS,
        "start,stop\n1,2",
        "stop,start\n1,2",
        1,
        "other columns: 'start' as time, 'stop' as end -> 'start' as end, 'stop' as time"},
       {.id = "header_respelled",
        "a",
        SPANS,
        "start,stop\n1,2",
        "'start', 'stop'\r\n1,2",
        0,
        "song: unchanged"},
       {.id = "feature_near_zero",
        "a.json",
        ABSOLUTE,
        "[{'time': 1, 'dc': 1e-9}]",
        "[{'time': 1, 'dc': -1e-9}]",
        0,
        "song: unchanged"},
       {.id = "long_label",
        "a.json",
        ABSOLUTE,
        "[{'time': 1, 'labels': 9007199254740993}]",
        "[{'time': 1, 'labels': 9007199254740992}]",
        1,
        "1 relabelled"},
       {.id = "huge_feature",
        "a.json",
        ABSOLUTE,
        "[{'time': 1, 'labels': 60, 'sum': 100000000000000000000}]",
        "[{'time': 1, 'labels': 60, 'sum': 1e20}]",
        0,
        "song: unchanged"},
       {.id = "comment",
        "a",
        "'events': {'columns': ['labels', 'time']}",
        "# Monday\nkick 1\n",
        "# Friday\nkick 1\n",
        0,
        "song: unchanged"},
       {.id = "feature_beyond",
        "a.json",
        ABSOLUTE,
        "[{'time': 1, 'dc': 0}]",
        "[{'time': 1, 'dc': 2e-6}]",
        1,
        "1 features only"});

TEST(test_two_texts, project, texts) {
    write_json(project, "wanted", texts.before);
    const char *before = run_copying(project, texts.output, texts.settings);
    write_json(project, "wanted", texts.after);
    const char *after = run_copying(project, texts.output, texts.settings);
    const struct run *run = REGRESS(project, "compare", before, after);
    ASSERT_STATUS(run, texts.status);
    ASSERT_OUTPUT(run, texts.message);
}

enum {
    RATE = 8000
};

struct sounds {
    const char *id;
    const char *rule;
    int encoding; /* of the second; the first has 24 bits */
    int silent_frames;
    double nudge; /* of one sample */
    int status;
    const char *message;
};

#define WITHIN_90_DB "{'as': 'samples', 'difference_db': -90}"

PARAMS(struct sounds, sounds,
       {.id = "eight_bits", NULL, SF_FORMAT_PCM_U8, 0, 0, 1, "24 bit PCM->Unsigned 8 bit PCM"},
       {.id = "long_silence", NULL, SF_FORMAT_PCM_24, 30 * RATE, 0, 1, "a.wav: length 0.5->30.5 s"},
       {.id = "sixteen_bits",
        NULL,
        SF_FORMAT_PCM_16,
        80,
        0,
        0,
        "unchanged\n  a.wav: encoding Signed 24 bit PCM->Signed 16 bit PCM; length 0.5->0.51 s\n"},
       {.id = "same_samples", "'samples'", SF_FORMAT_FLOAT, 0, 0, 0, "song: unchanged"},
       {.id = "one_bit", "'samples'", SF_FORMAT_PCM_24, 0, 0x1p-23, 1, "(frame 100)"},
       {.id = "one_frame", "'samples'", SF_FORMAT_PCM_24, 1, 0, 1, "has 4001 frames"},
       {.id = "within", WITHIN_90_DB, SF_FORMAT_PCM_24, 0, 0x1p-16, 0, "song: unchanged"},
       {.id = "beyond", WITHIN_90_DB, SF_FORMAT_PCM_24, 0, 0x1p-14, 1, "a difference of -84.3 dB"});

static void write_noise(struct project *project, struct sounds sound) {
    SF_INFO info = {.samplerate = RATE, .channels = 1, .format = SF_FORMAT_WAV | sound.encoding};
    SNDFILE *file = sf_open(project_path(project, "wanted"), SFM_WRITE, &info);
    ASSERT(file);
    sf_command(file, SFC_SET_SCALE_INT_FLOAT_WRITE, NULL, SF_TRUE);
    int frames = RATE / 2 + sound.silent_frames;
    int *samples = tine_alloc((size_t)frames * sizeof *samples);
    uint32_t state = 1;
    for (int i = 0; i < RATE / 2; i++) {
        state = state * 1664525 + 1013904223;
        samples[i] = ((int)(state >> 9) - (1 << 22)) * 256;
    }
    samples[100] += (int)ldexp(sound.nudge, 31);
    ASSERT_EQ(sf_write_int(file, samples, frames), frames);
    ASSERT_EQ(sf_close(file), 0);
}

TEST(test_two_sounds, project, sounds) {
    write_noise(project, (struct sounds){.encoding = SF_FORMAT_PCM_24});
    const char *before = run_copying(project, "a.wav", "");
    write_noise(project, sounds);
    const char *after = run_copying(
        project, "a.wav", sounds.rule ? formatted("'compare': {'a.wav': %s}", sounds.rule) : "");
    const struct run *run = REGRESS(project, "compare", before, after);
    ASSERT_STATUS(run, sounds.status);
    ASSERT_OUTPUT(run, sounds.message);
}

struct refusal {
    const char *id;
    const char *settings;
    int status;
    const char *message;
};

#define ONE_OUTPUT "'outputs': ['a'], "

PARAMS(
    struct refusal, refusal,
    {.id = "not_compared_but_missing",
     "'outputs': ['b'], 'compare': {'b': 'none'}",
     1,
     "b: is missing"},
    {.id = "empty_without_leave",
     ONE_OUTPUT "'events': {'columns': ['time']}",
     1,
     "a: is empty; if that means no events"},
    {.id = "header_alone",
     ONE_OUTPUT "'events': {'header': true}",
     2,
     "events.columns: is missing, and \"header\" needs it"},
    {.id = "empty_json", ONE_OUTPUT "'events': {'allow_empty': true}", 2, "JSON says []"},
    {.id = "twin_layouts",
     ONE_OUTPUT "'events': {'columns': [['time', 'a'], ['b', 'time']]}",
     2,
     "columns[1]: an earlier list has 2 columns too"},
    {.id = "no_such_output", ONE_OUTPUT "'compare': {'b': 'none'}", 2, "compare.b: is not among"},
    {.id = "no_such_method", ONE_OUTPUT "'compare': {'a': 'exact'}", 2, "not 'exact'"},
    {.id = "idle_key",
     ONE_OUTPUT "'compare': {'a': {'as': 'bytes', 'tolerance': 1}}",
     2,
     "compare.a.tolerance: unknown key"},
    {.id = "loose_limit",
     ONE_OUTPUT "'compare': {'a': {'as': 'samples', 'difference_db': 90}}",
     2,
     "would let the loudest sound pass"},
    {.id = "event_file",
     "'outputs': ['a.json'], 'compare': {'a.json': 'json'}",
     2,
     "is the event file"});

TEST(test_a_run_is_refused, project, refusal) {
    configure_script(project, ": >a", refusal.settings);
    const struct run *run = REGRESS(project, "run");
    ASSERT_STATUS(run, refusal.status);
    ASSERT_OUTPUT(run, refusal.message);
}

TEST(test_a_row_that_looks_like_a_comment_is_refused, project) {
    configure_script(project, "printf 'a 0.1\\n# 0.5\\n' >a",
                     ONE_OUTPUT "'events': {'columns': ['labels', 'time']}");
    const struct run *run = REGRESS(project, "run");
    ASSERT_OUTPUT(run, "a:2: this may be a comment or an event");
    ASSERT_STATUS(run, 1);
}

TEST(test_a_no_hit_has_no_event, project) {
    project_write(project, "rest", "");
    project_write(project, "hit", "0.5\n");
    write_json(project, "regression.json",
               "{'command': ['cat', '{input}'], 'outputs': ['a'], 'stdout': 'a',"
               " 'events': {'columns': ['time']},"
               " 'entries': [{'name': 'rest', 'file': 'rest', 'kind': 'no_hit'},"
               "             {'name': 'hit', 'file': 'hit', 'kind': 'no_hit'}]}");
    const struct run *run = REGRESS(project, "run");
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT(run, "rest PASSED");
    ASSERT_OUTPUT(run, "hit FAILED: expected no event, found (no label) at 0.5");
}

MARK(test_the_rows_of_aubionotes_are_read, requires_program("aubionotes"));
TEST(test_the_rows_of_aubionotes_are_read, project) {
    write_json(project, "regression.json",
               formatted("{'command': ['aubionotes', '{input}'], 'outputs': ['a'], 'stdout': 'a',"
                         " 'events': {'columns': [['labels', 'time', 'end'], ['time']]},"
                         " 'entries': [{'name': 'song', 'file': '%s', 'kind': 'track'}]}",
                         built_path("sounds/song.wav")));
    const char *folder = archive_run(project, 0);
    const struct run *lines = project_shell(project, "wc -l <'%s/outputs/song/a'", folder);
    ASSERT_OUTPUT(REGRESS(project, "compare", folder, folder), formatted("->%s", lines->out));
}

/* suites/integration/regress-0.1.0 holds a config, and the run that 0.1.0 made of it. */
TEST(test_a_config_and_an_archive_of_the_first_release_open_whole, project) {
    ASSERT_STATUS(
        RUN(project, "cp", "-r", checkout_path("suites/integration/regress-0.1.0/."), "."), 0);
    ASSERT_OUTPUT(REGRESS(project, "verify", "run"), "2 passed");
    const struct run *run = REGRESS(project, "compare", "run", archive_run(project, 0));
    ASSERT_STATUS(run, 0);
    ASSERT_OUTPUT(run, "song: unchanged\n  events 2->2\n  hat 1->1, kick 1->1\n");

    project_write(project, "song.csv", "at,drum,level,id\n0.5,kick,0.9,7\n1,hat,0.25,8\n");
    run = REGRESS(project, "compare", "run", archive_run(project, 0), "--events");
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT(run, "0.5 kick, level 0.81->0.9");
}
