#ifndef RUNTIME_PLATFORM_VECTORS_H
#define RUNTIME_PLATFORM_VECTORS_H

/* Marks a hot loop's function, to be compiled for wide vectors as well. */
#if defined __x86_64__ && !defined __clang__ && !defined __SANITIZE_THREAD__
#define WIDE __attribute__((target_clones("avx2", "default")))
#else
#define WIDE
#endif

#endif
