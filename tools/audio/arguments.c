#include "tools/audio/arguments.h"

#include "runtime/support/text.h"

#include "runtime/platform/cores.h"
#include <getopt.h>
#include <limits.h>

enum {
    OPTION_CHANNEL = 256,
    OPTION_CUT_ZEROS,
    OPTION_SHIFT,
    OPTION_SILENCE,
    OPTION_THRESHOLD,
    OPTION_TOLERANCE,
    OPTION_VERSION,
    OPTION_FIRST_FEATURE
};

static const struct option plain_options[] = {
    {"output", required_argument, NULL, 'o'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, OPTION_VERSION},
    {"channel", required_argument, NULL, OPTION_CHANNEL},
    {"cut-zeros", no_argument, NULL, OPTION_CUT_ZEROS},
    {"shift", required_argument, NULL, OPTION_SHIFT},
    {"silence-threshold", required_argument, NULL, OPTION_SILENCE},
    {"threshold", required_argument, NULL, OPTION_THRESHOLD},
    {"tolerance", required_argument, NULL, OPTION_TOLERANCE},
};

static const struct {
    const char *name;
    int fewest_files;
    int most_files;
    const char *usage;
} commands[] = {
    [COMMAND_EXTRACT] = {"extract", 1, 1, "takes one sound file"},
    [COMMAND_COMPARE] = {"compare", 2, INT_MAX, "takes two files or more"},
    [COMMAND_PLOT] = {"plot", 1, 2, "takes one file or two"},
};

static const char help_head[] =
    "Usage: tine-audio extract SOUND [-o NAME.ref] [FEATURE...] [options]\n"
    "       tine-audio compare EXPECTED ACTUAL [-o PICTURE.png] [FEATURE...] [options]\n"
    "       tine-audio compare SOUND NAME.ref OTHER.ref...\n"
    "       tine-audio plot EXPECTED [ACTUAL] -o PICTURE.png\n"
    "\n"
    "Tells whether something still sounds the same. What is compared or drawn may be a sound\n"
    "file or a reference; against a sound, a reference is always the expected side.\n"
    "Exit status: 0 alike, 1 different, 2 unusable.\n"
    "\n"
    "With no feature named, the default comparison checks level, spectrum, pitch, clicks,\n"
    "dropouts, peak, DC offset, polarity and the samples themselves, in every channel. It lets\n"
    "dither, rounding, trailing silence and a shift of up to 32 samples pass. Prefer it.\n"
    "\n"
    "Features, for a sound that may vary, or to guard one property alone:\n";

static const char help_options[] =
    "\n"
    "Options:\n"
    "  -o, --output FILE      Where the reference or the picture goes.\n"
    "  --threshold PERCENT    How alike each feature must be; 99.99 by default.\n"
    "  --threshold NAME=PERCENT\n"
    "                         The same for one feature, as in spectrum=99.5.\n"
    "  --tolerance FACTOR     Multiplies the limits of the default comparison. Above 1,\n"
    "                         the samples may also differ by more than rounding.\n"
    "  --shift SAMPLES        How early or late the sound may be; 32 by default.\n"
    "  --channel N            Use one channel only; the first is 0.\n"
    "  --cut-zeros            Trim the silent head and tail first.\n"
    "  --silence-threshold X  What counts as silent, for --cut-zeros and the start and end\n"
    "                         times: an amplitude below 1, or a 16-bit sample value. Default 0.\n"
    "  -h, --help, --version\n"
    "A reference remembers its features, channel, trimming and silence threshold.\n";

void arguments_print_help(void) {
    fputs(help_head, stdout);
    for (int feature = 0; feature < FEATURE_COUNT; feature++) {
        const char *help = feature_kinds[feature].help;
        int first_line = (int)strcspn(help, "\n");
        printf("  --%-20s %.*s\n%25s%s\n", feature_kinds[feature].name, first_line, help, "",
               help + first_line + 1);
    }
    fputs(help_options, stdout);
}

typedef int number_setter(struct audio_options *options, double number, struct buffer *why);

static int set_number(struct audio_options *options, number_setter *set, struct buffer *why) {
    double number = 0;
    return options_parse_number(&number, optarg, why) != 0 ? -1 : set(options, number, why);
}

static int take_option(struct arguments *arguments, int option, const char *word,
                       struct buffer *why) {
    struct audio_options *options = &arguments->options;
    switch (option) {
    case 'o':
        arguments->output = optarg;
        return 0;
    case 'h':
        arguments->command = COMMAND_HELP;
        return 0;
    case OPTION_VERSION:
        arguments->command = COMMAND_VERSION;
        return 0;
    case OPTION_CHANNEL:
        return set_number(options, options_set_channel, why);
    case OPTION_CUT_ZEROS:
        options->recipe.selection.cut_zeros = true;
        return 0;
    case OPTION_SHIFT:
        return set_number(options, options_set_shift, why);
    case OPTION_SILENCE:
        return set_number(options, options_set_silence, why);
    case OPTION_THRESHOLD:
        return options_add_thresholds(options, optarg, why);
    case OPTION_TOLERANCE:
        return set_number(options, options_set_tolerance, why);
    case ':':
        return PROBLEM(why, word, "needs a value");
    case '?':
        return PROBLEM(why, word, "no such option");
    default:
        options->recipe.features |= FEATURE_BIT(option - OPTION_FIRST_FEATURE);
        return 0;
    }
}

static int take_options(struct arguments *arguments, int argc, char **argv, struct buffer *why) {
    struct option table[FEATURE_COUNT + COUNT_OF(plain_options) + 1] = {0};
    for (int feature = 0; feature < FEATURE_COUNT; feature++) {
        table[feature].name = feature_kinds[feature].name;
        table[feature].val = OPTION_FIRST_FEATURE + feature;
    }
    memcpy(table + FEATURE_COUNT, plain_options, sizeof plain_options);
    for (int option; (option = getopt_long(argc, argv, ":o:h", table, NULL)) != -1;) {
        char letter[] = {'-', (char)optopt, '\0'};
        bool is_letter = optopt > 0 && optopt < OPTION_CHANNEL;
        if (take_option(arguments, option, is_letter ? letter : argv[optind - 1], why) != 0) {
            return -1;
        }
    }
    return 0;
}

static int check_command(const struct arguments *arguments, struct buffer *why) {
    const char *name = commands[arguments->command].name;
    const struct audio_options *options = &arguments->options;
    if (arguments->file_count < commands[arguments->command].fewest_files ||
        arguments->file_count > commands[arguments->command].most_files) {
        return PROBLEM(why, name, "%s", commands[arguments->command].usage);
    }
    if (arguments->command == COMMAND_PLOT && !arguments->output) {
        return PROBLEM(why, name, "needs -o PICTURE.png");
    }
    if (arguments->output && arguments->file_count > 2) {
        return PROBLEM(why, name, "draws a picture of two files only");
    }
    if (arguments->file_count == 1 && (options->has_threshold || options->own_thresholds ||
                                       options->tolerance > 0 || options->has_shift)) {
        return PROBLEM(why, name, "takes no threshold, tolerance or shift; give it to `compare`");
    }
    return 0;
}

int arguments_parse(struct arguments *arguments, int argc, char **argv, struct buffer *why) {
    *arguments = (struct arguments){.options.workers = cores_usable()};
    if (take_options(arguments, argc, argv, why) != 0) {
        return -1;
    }
    if (arguments->command == COMMAND_HELP || arguments->command == COMMAND_VERSION) {
        return 0;
    }
    if (optind >= argc) {
        buffer_add_string(why, "name a command: extract, compare or plot");
        return -1;
    }
    arguments->files = argv + optind + 1;
    arguments->file_count = argc - optind - 1;
    for (size_t command = 0; command < COUNT_OF(commands); command++) {
        if (text_equal(argv[optind], commands[command].name)) {
            arguments->command = (enum command)command;
            return check_command(arguments, why);
        }
    }
    return PROBLEM(why, argv[optind], "no such command; there are extract, compare and plot");
}
