/* A case gets the same verdict alone, in the whole run, in any shard, in any order and at any -j.
 *
 * Projects are generated from a seed. Each conftest and fixture adds to a trail in the environment,
 * so that both which have run and their order show, and verdicts are a hash of that trail. So is
 * whether the teardown of a wide fixture fails or crashes. */
#include "runtime/support/buffer.h"
#include "suites/integration/project.h"

#include <stdlib.h>
#include <string.h>

MARK_FILE(integration, slow);

enum {
    FIRST_SUITE = 2,
    FILES = 5,
    FIXTURES_IN_A_FILE = 4,
    FIXTURES = FILES * FIXTURES_IN_A_FILE,
    TESTS_IN_A_SUITE = 6
};

enum scope {
    SESSION,
    MODULE,
    FUNCTION
};

static const char *const scope_names[] = {"session", "module", "function"};
static const char *const file_names[FILES] = {"conftest.so", "in/conftest.so", "test_a.so",
                                              "in/test_b.so", "in/test_c.so"};

/* Fixture i is in file i / FIXTURES_IN_A_FILE, and is the letter 'a' + i in a trail. Sets of
 * fixtures are masks. */
struct fixture {
    enum scope scope;
    bool has_rows;
    unsigned arguments;
    unsigned closure; /* itself, and all that it needs */
    unsigned nest;    /* where sets nest: the wide fixtures that all its users take */
};

struct design {
    unsigned short random[3];
    bool nests;
    struct fixture fixtures[FIXTURES];
    unsigned used;
};

static const char prelude[] = "#include <fcntl.h>\n#include <sys/stat.h>\n" SOURCE(
    static void record(const char *file, const char *first, const char *second) {
        int fd = open(file, O_WRONLY | O_APPEND | O_CREAT, 0666);
        dprintf(fd, "<%s %s>\n", first, second);
        close(fd);
    }
    static const char *trail(void) { return getenv("TRAIL") ? getenv("TRAIL") : ""; }
    static unsigned leave(const char *mark, int row) {
        char longer[256];
        snprintf(longer, sizeof longer, "%s%s%d", trail(), mark, row);
        setenv("TRAIL", longer, 1);
        unsigned hash = 0;
        for (const char *c = longer; *c; c++) { hash = hash * 31 + *c; }
        return hash;
    }
    static void let_go(void *name) {
        rmdir(name);
        unsigned fate = leave("", 0) % 5;
        if (fate < 2) { record("teardowns", name, "fails"); }
        ASSERT(fate != 0);
        if (fate == 1) { abort(); }
    }
    static void hold(const char *name) {
        record("builds", name, "built");
        if (mkdir(name, 0777) != 0) { record("problems", name, "is alive twice"); }
        tine_defer(let_go, (char *)name);
    }
    static void check(const char *id, unsigned wanted) {
        unsigned found = 0;
        for (const char *c = trail(); *c; c++) { found |= *c >= 'a' ? 1U << (*c - 'a') : 0; }
        if (found != wanted) { record("problems", id, trail()); }
        record("trails", id, trail());
        ASSERT(leave("", 0) % 3);
    });

static int draw(struct design *design, int count) {
    return (int)(nrand48(design->random) % count);
}

static int file_of(int fixture) {
    return fixture / FIXTURES_IN_A_FILE;
}

static bool can_see(int file, int fixture) {
    int owner = file_of(fixture);
    return owner == file || owner == 0 || (owner == 1 && file > FIRST_SUITE);
}

/* One of the fixtures below `end` that the file sees, of that scope or a wider one; or none. */
static const struct fixture *draw_fixture(struct design *design, int file, int end,
                                          enum scope scope) {
    static const struct fixture none;
    for (int tries = 0; end > 0 && tries < 4; tries++) {
        int i = draw(design, end);
        if (can_see(file, i) && design->fixtures[i].scope <= scope) {
            return &design->fixtures[i];
        }
    }
    return &none;
}

static unsigned bit_of(const struct design *design, const struct fixture *fixture) {
    return fixture->closure ? 1U << (fixture - design->fixtures) : 0;
}

static void design_fixture(struct design *design, int i) {
    struct fixture made = {.scope = (enum scope)draw(design, 3), .closure = 1U << i};
    int file = file_of(i);
    if (design->nests) {
        /* A conftest's module fixture is rightly built for each suite. */
        made.scope = file < FIRST_SUITE && made.scope == MODULE ? SESSION : made.scope;
        if (made.scope != FUNCTION) {
            made.nest = 1U << i | draw_fixture(design, file, i, MODULE)->nest;
        }
    } else {
        made.has_rows = draw(design, 6) == 0;
        if (draw(design, 3) == 0) {
            const struct fixture *needed = draw_fixture(design, file, i, made.scope);
            made.arguments = bit_of(design, needed);
            made.closure |= needed->closure;
        }
    }
    design->fixtures[i] = made;
}

static void put_arguments(struct buffer *out, struct design *design, unsigned set) {
    while (set) {
        int i = draw(design, FIXTURES);
        if (set >> i & 1) {
            buffer_format(out, ", fixture_%c", 'a' + i);
            set &= ~(1U << i);
        }
    }
}

static void put_fixture(struct buffer *out, struct design *design, int i) {
    const struct fixture *fixture = &design->fixtures[i];
    char letter = (char)('a' + i);
    const char *row = fixture->has_rows ? formatted("row_%c", letter) : "0";
    if (fixture->has_rows) {
        buffer_format(out, "PARAMS(int, %s, 1, 2);\n", row);
    }
    buffer_format(out, "FIXTURE(int, fixture_%c, %s", letter, scope_names[fixture->scope]);
    put_arguments(out, design, fixture->arguments);
    buffer_format(out, "%s) {\n", fixture->has_rows ? formatted(", %s", row) : "");
    if (fixture->scope != FUNCTION) {
        buffer_format(out, "    hold(\"%c\");\n", letter);
    }
    /* On top of some trails, it fails. */
    buffer_format(out, "    ASSERT(leave(\"%c\", %s) %% 13 || %d);\n    return 0;\n}\n", letter,
                  row, design->nests);
}

static void put_test(struct buffer *out, struct design *design, int file, int number) {
    unsigned arguments = design->nests ? draw_fixture(design, file, FIXTURES, MODULE)->nest : 0;
    unsigned closure = arguments;
    for (int left = draw(design, 4); left > 0; left--) {
        const struct fixture *fixture = draw_fixture(design, file, FIXTURES, FUNCTION);
        if (!design->nests || fixture->scope == FUNCTION) {
            arguments |= bit_of(design, fixture);
            closure |= fixture->closure;
        }
    }
    design->used |= closure;
    buffer_format(out, "TEST(test_%d, request", number);
    put_arguments(out, design, arguments);
    buffer_format(out, ") { check(tine_request_id(request), %u); }\n", closure);
}

static void build_file(struct project *project, struct design *design, int file) {
    struct buffer source = {0};
    buffer_add_string(&source, prelude);
    buffer_format(&source,
                  "__attribute__((constructor)) static void load(void) { leave(\"#\", %d); }\n",
                  file);
    for (int i = 0; i < FIXTURES; i++) {
        if (file_of(i) == file) {
            put_fixture(&source, design, i);
        } else if (can_see(file, i)) {
            buffer_format(&source, "DECLARE_FIXTURE(int, fixture_%c);\n", 'a' + i);
        }
    }
    for (int i = 0; file >= FIRST_SUITE && i < TESTS_IN_A_SUITE; i++) {
        put_test(&source, design, file, i);
    }
    const char *text = formatted("%.*s", (int)source.size, source.bytes);
    buffer_dispose(&source);
    project_build(project, file_names[file], text, .flags = "-w");
}

static struct design generate(struct project *project, int seed, bool nests) {
    struct design design = {.random = {0x330E, (unsigned short)seed, nests}, .nests = nests};
    for (int i = 0; i < FIXTURES; i++) {
        design_fixture(&design, i);
    }
    for (int file = 0; file < FILES; file++) {
        build_file(project, &design, file);
    }
    project_write(project, "problems", "");
    return design;
}

/* A line for each verdict and each trail of the runs that `command` makes, sorted. */
static const char *observe(const struct project *project, const char *command) {
    const struct run *run =
        project_shell(project,
                      ": >trails; : >builds; : >teardowns; { %s; } >said; "
                      "awk '/^[a-z_\\/]+.so::/ { print $1, $2 }' said | sort - trails",
                      command);
    NOTE("%s", command);
    ASSERT_STATUS(run, 0);
    ASSERT_EQ(project_read(project, "problems"), "");
    ASSERT_EQ(project_shell(project, "grep -c '^ERROR .* - in the teardown' said")->out,
              project_shell(project, "wc -l <teardowns")->out);
    return run->out;
}

static const char *const ways[] = {
    "runner -v -j1",
    "runner -v -j2",
    "runner -v -j8",
    "runner -v -j1 --shuffle=1",
    "runner -v -j4 --shuffle=2 --isolate=fork",
    "for i in 1 2 3; do runner -v --shard $i/3; done",
    "runner -v -k 'test_1 or test_4'; runner -v -k 'not (test_1 or test_4)'",
    "runner -v in/test_c.so test_a.so; runner -v in/test_b.so",
};

static const char *observe_alone(const struct project *project) {
    return observe(project, "runner --collect-only -q | grep :: | xargs -n1 runner -v");
}

PARAMS(int, seed, 1, 2, 3, 4, 5, 6);

TEST(test_a_case_sees_its_own_fixtures_in_one_order_however_it_is_run, project, seed) {
    generate(project, seed, false);
    const char *alone = observe_alone(project);
    ASSERT(strstr(alone, " PASSED") && strstr(alone, " FAILED"));
    ASSERT_NE(project_read(project, "teardowns"), "");
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        ASSERT_EQ(observe(project, ways[i]), alone);
    }
}

TEST(test_each_fixture_is_built_once_where_the_sets_nest, project, seed) {
    struct design design = generate(project, seed, true);
    const char *wanted = "";
    for (int i = 0; i < FIXTURES; i++) {
        if (design.used >> i & 1 && design.fixtures[i].scope != FUNCTION) {
            wanted = formatted("%s<%c built>\n", wanted, 'a' + i);
        }
    }
    ASSERT_NE(wanted, "");
    const char *alone = observe_alone(project);
    for (int jobs = 1; jobs <= 4; jobs += 3) {
        ASSERT_EQ(observe(project, formatted("runner -v --shuffle=3 -j%d", jobs)), alone);
        ASSERT_EQ(RUN(project, "sort", "builds")->out, wanted);
    }
}

/* clang-format off */
TEST(test_no_time_limit_rests_on_the_selection, project) {
    project_build(project, "conftest.so", SOURCE(FIXTURE(int, dear, session) { return usleep(600000); }));
    project_build(project, "test_a.so", SOURCE(
        DECLARE_FIXTURE(int, dear);
        MARK(hasty, timeout(0.3));
        TEST(hasty, dear) {}));
    project_build(project, "test_b.so", SOURCE(
        DECLARE_FIXTURE(int, dear);
        __attribute__((constructor)) static void load(void) { usleep(600000); }
        MARK(hasty, timeout(0.3));
        TEST(hasty) {}
        TEST(patient, dear) {}));
    const char *const selections[] = {"hasty", "hasty or patient"};
    for (size_t i = 0; i < COUNT_OF(selections); i++) {
        const struct run *run = RUNNER(project, "-v", "-k", selections[i]);
        ASSERT_OUTPUT_MATCHES(run, "^ERROR test_a.so::hasty - timed out after 0.3 s");
        ASSERT_VERDICT(run, "test_b.so::hasty", "PASSED");
    }
}
/* clang-format on */
