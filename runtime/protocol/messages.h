/* What the runner and the host say to each other. docs/architecture.md has the processes.
 *
 * Both come from one installation, so the format carries no version. The runner trusts nothing that
 * it receives: a test can reach the memory that reports are made from. */
#ifndef RUNTIME_PROTOCOL_MESSAGES_H
#define RUNTIME_PROTOCOL_MESSAGES_H

#include "runtime/protocol/wire.h"

#include <sys/stat.h>

enum {
    HOST_SOCKET = 3,
    SKIP_STATUS = 77, /* of a program, as Automake has it */
    MOST_ARGUMENTS = 12,
    ANSWER_CAPACITY = 16 << 20
};

/* A report becomes a finding at its summary, and a fatal one ends the process with a status. */
#define SANITIZER_FIXED_OPTIONS "print_summary=1:abort_on_error=0:exitcode=1:color=never"

/* Preloaded, this library makes a host of the executable that this variable names. */
#define ENTRY_LIBRARY "lib/tine/libtine-entry.so"
#define HOST_VARIABLE "TINE_HOST"

/* The line before each error in valgrind's log. */
#define VALGRIND_ERROR_MARK "[error]"

/* From the runner to a worker that may still be waiting for a debugger. */
#define SIGNAL_DEBUGGER_GONE SIGURG

enum message_type {
    /* To the host, first: run_flags, the default timeout in ns, the temporary folder, valgrind's
     * log, strings for putenv(). */
    MESSAGE_CONFIGURE = 1,
    /* To the host or a stage, with the new process's socket. Nothing follows. */
    MESSAGE_START_LANE,
    MESSAGE_START_STAGE,
    /* The same as MESSAGE_START_LANE, but the host may spare the fork and be the lane's keeper
     * itself. Other requests then wait until that lane is closed. */
    MESSAGE_BECOME_LANE,
    /* To a lane or a new stage: batch_flags, how many failures end it (0: none do), orders. */
    MESSAGE_BATCH,
    /* To the runner, one for each order in turn: struct report. A stage's second is its teardown.
     */
    MESSAGE_REPORT,
    /* To the runner: how many of the batch's orders the lane keeps. It takes back the rest. */
    MESSAGE_SHRINK,
    /* To the runner: the pid of a worker that waits for a debugger. */
    MESSAGE_DEBUG,
    /* Part of a batch: serial, name, timeout in ns (0: none), order_flags, request, question,
     * steps. */
    MESSAGE_ORDER,
    /* Parts of an order. Each makes a value that later steps find under its key. */
    /* key, path, name to show, mocked names after their number, file_identity, whether a suite,
     * moved from, to, source folders... */
    STEP_LOAD,
    STEP_DEBUG_INFO, /* module's key, types, probes, static and hidden functions */
    STEP_TABLE,      /* key, module's key, record's address, name */
    STEP_FIXTURE,    /* key, module's key, function's address, name, arguments... */
    /* For a program. The key is that of its module. */
    STEP_ADAPTER,      /* key, library's path, then name, address, size and room of symbols */
    STEP_CONSTRUCTORS, /* key; those of an executable */
    STEP_PROGRAM,      /* key, main's address, name, path, tally's size, fingerprints... */
    STEP_PROGRAM_CASE, /* struct program_case */

    /* A whole program as a case: key, main's address or 0, folder, the status that skips plus 1,
     * patterns, whether it speaks TAP, then words and variables, each after their number. */
    STEP_COMMAND,

    /* The last step of any other case. */
    STEP_TEST /* 0, module's key, function's address, "", arguments... */
};

/* What a whole program may print to decide its verdict. */
enum pattern_kind {
    PATTERN_PASS,
    PATTERN_FAIL,
    PATTERN_SKIP,
    PATTERN_COUNT
};

/* A program's series count from 1. Its listing asks for series 0. */
struct program_case {
    uint64_t series;
    size_t index;
};

void program_case_put(struct buffer *out, struct program_case wanted);
struct program_case program_case_get(struct wire *in);

/* A program's listing: each entry is one of these letters, then fields with tabs between them. */
enum listed_kind {
    LISTED_SERIES = 'R',  /* name, fingerprint, whether it is divisible, and keeps its order */
    LISTED_HEADING = 'H', /* groups, labels, file, timeout in ns, whether that is its own */
    LISTED_CASE = 'C',    /* line, function, name */
    LISTED_OBSTACLE = 'X' /* why its cases cannot be told apart */
};

/* An argument is its kind and the numbers named here. */
enum argument_kind {
    ARGUMENT_FIXTURE, /* key */
    ARGUMENT_ROW,     /* module's key, record's address, row, hash of the row's own id */
    ARGUMENT_BUILTIN  /* enum builtin */
};

enum builtin {
    BUILTIN_TMP_PATH,
    BUILTIN_TMP_ROOT,
    BUILTIN_CAPTURE,
    BUILTIN_RECWARN,
    BUILTIN_REQUEST,
    BUILTIN_COUNT
};

enum run_flags {
    RUN_NO_CAPTURE = 1 << 0,
    RUN_KEEP_OUTPUT = 1 << 1,
    RUN_UPDATE_REFS = 1 << 2,
    RUN_MAY_REWIND = 1 << 3,
    RUN_CHECK_LEAKS = 1 << 4,
    RUN_VALGRIND = 1 << 5,
    RUN_DEBUGGER = 1 << 6,
    RUN_MEASURE_WAITS = 1 << 7,
    RUN_WRAPS_CALLS = 1 << 24,       /* for sweeps, and to see descriptors opened */
    RUN_CHECK_DESCRIPTORS = 1 << 25, /* --leaks */
    RUN_TELL_FORKS = 1 << 20,
    RUN_HOLDS_USERS_CODE = 1 << 9, /* the host does, from its start */
    RUN_CASES_APART = 1 << 12,    /* --isolate says so, even to a framework that shares a process */
    RUN_CASES_TOGETHER = 1 << 13, /* --isolate=suite */
    RUN_IS_PLAIN = 1 << 8         /* no sanitizer, valgrind or debugger */
};

enum batch_flags {
    BATCH_LOADS = 1 << 2, /* each order starts by loading the one suite; all may be given back */
    BATCH_ONE_PROCESS = 1 << 0, /* --isolate=suite, or a program's `main` */
    BATCH_LOCKED = 1 << 1       /* no other lane could start its orders, so none is given back */
};

enum order_flags {
    ORDER_EXPECTS_FAILURE = 1 << 0,
    ORDER_LISTS = 1 << 1,      /* it is run at collection, for its ENTRY_LISTED entries */
    ORDER_IS_ONCE = 1 << 2,    /* it builds a fixture whose cases may see each other's effects */
    ORDER_IS_DRIVEN = 1 << 3,  /* it is one attempt of many, so its failure is not yet the case's */
    ORDER_IS_EXAMPLE = 1 << 8, /* of a property, as its question says */
    ORDER_SWEEPS = 1 << 13,    /* its question is a struct sweep_question */
    ORDER_IS_DECISIVE = 1 << 4 /* if it fails, the orders after it are given back at once */
};

enum report_flags {
    REPORT_COMPLETED = 1 << 0,
    REPORT_FAILED = 1 << 1, /* even if the journal does not say why */
    REPORT_ASSERTED = 1 << 2,
    REPORT_USED_TMP = 1 << 3,
    REPORT_JOURNAL_FULL = 1 << 4,
    REPORT_UNSHAREABLE = 1 << 5, /* a stage's step made what a fork would not carry */
    REPORT_TIMED_OUT = 1 << 6,
    REPORT_CUT_SHORT = 1 << 7,    /* killed because it lingered after it had failed */
    REPORT_DAMAGED = 1 << 8,      /* the shared memory was overwritten */
    REPORT_SERVING = 1 << 9,      /* a stage is ready */
    REPORT_NOT_STARTED = 1 << 10, /* `status` is an errno */
    REPORT_TAKES_TURNS = 1 << 12, /* a stage holds a file that only one case can use at a time */
    REPORT_ANSWERS = 1 << 15,     /* the bytes of its answer are wanted even if it passes */
    REPORT_FAILURES_CUT = 1 << 11 /* some were among what the full journal lost */
};

struct report {
    uint32_t flags;
    int status; /* from waitpid; 0 if the process lives on */
    enum tine_phase phase;
    uint32_t leftovers; /* processes that had to be ended */
    uint64_t timed_ns;
    uint64_t waited_ns;
    uint64_t elapsed_ns;
    uint64_t limit_ns; /* that was in force at its end */
    const char *subject;
    struct tine_text journal;
    struct tine_text out;
    struct tine_text err;
    uint32_t answer_number; /* for a driver */
    struct tine_text answer;
};

void report_put(struct buffer *out, const struct report *report);
bool report_get(struct report *report, struct wire *in);

/* A journal is a run of entries: this header, then subject, file, frames and text, each with a NUL
 * after it. Frames are lines of "hexadecimal-address object", innermost first. */
struct entry_header {
    uint32_t size;
    uint16_t kind; /* enum tine_finding_kind, or an ENTRY_ below */
    uint16_t phase;
    int32_t line;
};

enum {
    ENTRY_INPUT = TINE_FINDING_KIND_COUNT, /* the absolute path of a file that was read */
    ENTRY_END,      /* how a child that ran the case went wrong: "report_flags status" */
    ENTRY_PRINTED,  /* a pattern for the latest finding's text; the subject is one for its place */
    ENTRY_FORK,     /* under RUN_TELL_FORKS: why the case has a new process, or "" if it has not */
    ENTRY_RELIANCE, /* on a mock's having caught all calls; see mocked.h */
    ENTRY_UNSHAREABLE, /* with REPORT_UNSHAREABLE: what it was */
    ENTRY_LISTED
};

/* In the place of a path: there were too many to list. */
#define INPUTS_UNKNOWN ""

/* An input that starts with this names a variable of the environment. */
#define INPUT_VARIABLE '$'

static inline bool key_is_of_wide_fixture(uint64_t key) {
    return key % 2 == 1;
}

/* Tells one build of a file from another. */
uint64_t file_identity(const struct stat *status);

/* Appends the temporary folder of an order. */
void order_tmp_path(struct buffer *out, const char *tmp_root, const char *name, uint64_t serial);

#endif
