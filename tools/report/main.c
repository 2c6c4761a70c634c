#include "runtime/support/text.h"
#include "tools/report/command.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>

static const char usage[] =
    "usage: tine-report COMMAND [options]\n"
    "\n"
    "  runs                    list the stored runs\n"
    "  trend ID                a case's outcomes and times; a part of its id will do\n"
    "  flaky                   cases that both pass and fail; exit 1 if there are any\n"
    "  compare [BEFORE AFTER]  exit 1 on a slowdown beyond noise (default: the last runs)\n"
    "  html -o FILE [RUN...]   write the page (default: the last run of each machine)\n"
    "  merge JSON...           one verdict and one report from the --json files of all shards\n"
    "\n"
    "A run is its number, or four or more characters of its commit.\n"
    "\n"
    "  --history FILE          the database (default: the nearest " STORE_USUAL_PATH ");\n"
    "                          merge adds the whole run to it\n"
    "  -n, --last N            runs, trend, flaky: only the last N runs\n"
    "  --threshold PERCENT     compare: ignore smaller slowdowns (default: 10)\n"
    "  -v                      compare: list every case\n"
    "  --junit-xml FILE, --junit-family xunit1|xunit2, --tap FILE, --json FILE, --html FILE,\n"
    "  -q, -v, -r CHARS, --durations N,\n"
    "  --color auto|yes|no     merge: as for the runner\n"
    "\n"
    "Exit 2 means that the input could not be used.\n";

static const struct option options[] = {
    {"history", required_argument, NULL, 'H'},
    {"last", required_argument, NULL, 'n'},
    {"threshold", required_argument, NULL, 'T'},
    {"html", required_argument, NULL, 'o'},
    {"junit-xml", required_argument, NULL, 'X'},
    {"junit-family", required_argument, NULL, 'F'},
    {"tap", required_argument, NULL, 'A'},
    {"json", required_argument, NULL, 'J'},
    {"quiet", no_argument, NULL, 'q'},
    {"verbose", no_argument, NULL, 'v'},
    {"report-chars", required_argument, NULL, 'r'},
    {"durations", required_argument, NULL, 'D'},
    {"color", required_argument, NULL, 'C'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {0},
};

static const struct command {
    const char *name;
    enum status (*run)(struct words words);
    const char *options; /* their codes in the table above */
    size_t fewest_words;
    size_t most_words;
} commands[] = {
    {"runs", command_runs, "Hn", 0, 0},        {"trend", command_trend, "Hn", 1, 1},
    {"flaky", command_flaky, "Hn", 0, 0},      {"compare", command_compare, "HTv", 0, 2},
    {"html", command_html, "Ho", 0, SIZE_MAX}, {"merge", command_merge, "HoXFAJqvrDC", 1, SIZE_MAX},
};

/* By the option's code. The entry for 0 stays empty, and stands for unknown names. */
static struct given {
    const char *value;
    int count;
} given[128];

static const struct given *find_given(const char *name) {
    const struct option *option = options;
    while (option->name && !text_equal(option->name, name)) {
        option++;
    }
    return &given[option->val];
}

const char *command_option(const char *name) {
    return find_given(name)->value;
}

int command_option_count(const char *name) {
    return find_given(name)->count;
}

static void read_options(int argc, char **argv) {
    for (int code; (code = getopt_long(argc, argv, ":n:o:qvr:hV", options, NULL)) != -1;) {
        if (code == '?') {
            command_exit("unknown option %s; see tine-report --help", argv[optind - 1]);
        }
        if (code == ':' || (optarg && !*optarg)) {
            command_exit("an option lacks its value: '%s'", argv[optind - 1]);
        }
        given[code].value = optarg ? optarg : "";
        given[code].count++;
    }
}

static const struct command *find_command(const char *name) {
    struct nearest_name search = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (text_equal(commands[i].name, name)) {
            return &commands[i];
        }
        nearest_name_offer(&search, commands[i].name);
    }
    command_exit("unknown command '%s'; did you mean '%s'?", name, search.best);
}

static enum status run_command(const struct command *command, struct words words) {
    for (const struct option *option = options; option->name; option++) {
        if (given[option->val].value && !strchr(command->options, option->val)) {
            command_exit("%s does not take --%s", command->name, option->name);
        }
    }
    if (words.count < command->fewest_words || words.count > command->most_words) {
        command_exit("too %s arguments for %s; see tine-report --help",
                     words.count < command->fewest_words ? "few" : "many", command->name);
    }
    return command->run(words);
}

int main(int argc, char **argv) {
    read_options(argc, argv);
    enum status status = STATUS_FINE;
    if (command_option("help")) {
        fputs(usage, stdout);
    } else if (command_option("version")) {
        puts("tine-report " TINE_VERSION);
    } else if (optind == argc) {
        command_exit("name a command; see tine-report --help");
    } else {
        struct words words = {argv + optind + 1, (size_t)(argc - optind - 1)};
        status = run_command(find_command(argv[optind]), words);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        command_exit("cannot write to standard output: %s", strerror(errno));
    }
    return (int)status;
}
