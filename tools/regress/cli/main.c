#include "tools/regress/cli/cli.h"

#include "runtime/platform/cores.h"
#include "runtime/support/text.h"

#include <ctype.h>
#include <getopt.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static const char usage[] =
    "usage: tine-regress run [--config FILE] [--label NAME] [--timing BEFORE|AFTER] [-j N]\n"
    "       tine-regress compare BEFORE_FOLDER AFTER_FOLDER [--markdown] [--events[=N]]\n"
    "       tine-regress verify FOLDER [--config FILE]\n"
    "\n"
    "  run       runs the program on each entry and archives what it writes;\n"
    "            the last line is the run's folder\n"
    "  compare   says what moved between two runs\n"
    "  verify    holds a run against the expectations in today's config\n"
    "\n"
    "  --config FILE   default: regression.json\n"
    "  --label NAME    goes into the folder's name, as does --timing\n"
    "  -j, --jobs N    entries at a time; default: the usable cores\n"
    "  --markdown      a table, for a pull request\n"
    "  --events[=N]    names the events that moved, at most N for each entry\n"
    "\n"
    "Exit status: 0 fine or unchanged, 1 failed or changed, 2 unusable.\n";

static const struct option known_options[] = {
    {"config", required_argument, NULL, 'c'},
    {"label", required_argument, NULL, 'l'},
    {"timing", required_argument, NULL, 't'},
    {"jobs", required_argument, NULL, 'j'},
    {"markdown", no_argument, NULL, 'm'},
    {"events", optional_argument, NULL, 'e'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {0},
};

struct command {
    const char *name;
    const char *options; /* the letters of those that it takes */
    int folders;
    enum outcome (*perform)(struct arena *arena, const struct options *options);
};

static const struct command commands[] = {
    {"run", "cltj", 0, command_run},
    {"compare", "me", 2, command_compare},
    {"verify", "c", 1, command_verify},
};

static enum outcome parse_count(size_t *count, const char *option, const char *text) {
    char *end = NULL;
    *count = strtoul(text, &end, 10);
    if (!isdigit((unsigned char)text[0]) || *end != '\0' || *count == 0) {
        return cli_refuse("%s takes a number above 0, not '%s'", option, text);
    }
    return OUTCOME_FINE;
}

static enum outcome parse_timing(struct options *options, const char *text) {
    static const char *const timings[] = {"BEFORE", "AFTER"};
    for (size_t i = 0; i < COUNT_OF(timings); i++) {
        if (strcasecmp(text, timings[i]) == 0) {
            options->timing = timings[i];
            return OUTCOME_FINE;
        }
    }
    return cli_refuse("--timing takes BEFORE or AFTER, not '%s'", text);
}

static enum outcome apply_option(struct options *options, int letter, const char *value) {
    switch (letter) {
    case 'c':
        options->config = value;
        return OUTCOME_FINE;
    case 'l':
        options->label = value;
        return OUTCOME_FINE;
    case 't':
        return parse_timing(options, value);
    case 'j':
        return parse_count(&options->jobs, "--jobs", value);
    case 'm':
        options->markdown = true;
        return OUTCOME_FINE;
    case 'e':
        options->events_named = SIZE_MAX;
        return value ? parse_count(&options->events_named, "--events", value) : OUTCOME_FINE;
    default:
        return OUTCOME_UNUSABLE; /* getopt_long has said why */
    }
}

static enum outcome perform(const struct command *command, const struct options *options,
                            int folders, const bool *given) {
    for (const struct option *option = known_options; option->name; option++) {
        if (given[option->val] && !strchr(command->options, option->val)) {
            return cli_refuse("%s does not take --%s", command->name, option->name);
        }
    }
    if (folders != command->folders) {
        return cli_refuse("%s takes %d folder%s, not %d; see --help", command->name,
                          command->folders, text_plural((size_t)command->folders), folders);
    }
    struct arena arena = {0};
    enum outcome outcome = command->perform(&arena, options);
    arena_dispose(&arena);
    return outcome;
}

static enum outcome obey(int argc, char **argv) {
    struct options options = {
        .config = "regression.json",
        .label = "run",
        .jobs = (size_t)cores_usable(),
    };
    bool given[UINT8_MAX + 1] = {0};
    for (int letter; (letter = getopt_long(argc, argv, "hj:", known_options, NULL)) != -1;) {
        if (letter == 'h' || letter == 'V') {
            fputs(letter == 'h' ? usage : "tine-regress " TINE_VERSION "\n", stdout);
            return OUTCOME_FINE;
        }
        if (apply_option(&options, letter, optarg) != OUTCOME_FINE) {
            return OUTCOME_UNUSABLE;
        }
        given[letter] = true;
    }
    for (size_t i = 0; optind < argc && i < COUNT_OF(commands); i++) {
        if (text_equal(argv[optind], commands[i].name)) {
            options.folders = argv + optind + 1;
            return perform(&commands[i], &options, argc - optind - 1, given);
        }
    }
    return cli_refuse("give one of the commands run, compare and verify; see --help");
}

int main(int argc, char **argv) {
    enum outcome outcome = obey(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        outcome = cli_refuse("cannot write to stdout");
    }
    return (int)outcome;
}
