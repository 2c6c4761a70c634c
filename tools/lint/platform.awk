# Refuses what is particular to a processor, Linux or glibc in the files that it is given, which are
# those outside runtime/platform. Comments may speak of anything.

BEGIN {
    # Headers.
    refuse("<(linux|asm|gnu|bits)/|<(link|execinfo|sched|[a-z0-9]*intrin|arm_neon)\\.h>")
    refuse("<sys/(auxv|epoll|eventfd|inotify|personality|pidfd|prctl|ptrace|random|sendfile)\\.h>")
    refuse("<sys/(signalfd|single_threaded|syscall|sysinfo|timerfd)\\.h>")

    # Calls and constants that portable headers declare too.
    refuse("[^a-z_](close_range|copy_file_range|gettid|memfd_create|mremap|renameat2|splice)\\(")
    refuse("[^a-z_](_Fork|clone|statx|syscall|tgkill|unshare|[a-z_]+_np)\\(")
    refuse("RUSAGE_THREAD|O_TMPFILE|O_PATH[^A-Z_]|[^A-Z_]__WALL|program_invocation_")

    # The dynamic linker's own structures.
    refuse("dladdr|dlinfo|dl_iterate_phdr|_r_debug|RTLD_DEEPBIND|->l_(addr|ld|name|next|prev)[^a-z_]")

    refuse("\"/(proc|sys)[/\"]")
    refuse("__(x86_64|amd64|i386|aarch64|arm|linux|GLIBC)(__)?([^a-z_]|$)|__builtin_ia32|uc_mcontext")
    refuse("(EM|R)_(X86_64|AARCH64)")
}

function refuse(pattern) {
    patterns[++count] = pattern
}

!/^ *(\/\*|\* )/ {
    for (i = 1; i <= count; i++) {
        if (match($0, patterns[i])) {
            printf "%s:%d: '%s' belongs behind an interface of runtime/platform\n", FILENAME, FNR,
                substr($0, RSTART, RLENGTH)
            status = 1
        }
    }
}

END {
    exit status
}
