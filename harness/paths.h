/* Paths as users type and read them. All results last for the run. */
#ifndef HARNESS_PATHS_H
#define HARNESS_PATHS_H

#include "harness/harness.h"

/* `path` joined to the absolute `folder` unless it is absolute itself, without "." and "..". */
const char *path_absolute(const char *folder, const char *path);

/* The same for a path that a user gave, where `folder` is the current one. A shell's $PWD may lead
 * there through links; this takes the direct way, so that one file has one name. */
const char *path_typed(const char *folder, const char *path);

/* The absolute paths that a shell pattern matches from the absolute `folder`, sorted. */
string_list path_matches(const char *folder, const char *pattern);

/* The absolute `path` as seen from the absolute `folder`. */
const char *path_relative(const char *folder, const char *path);

/* The folder that holds the absolute `path`. */
const char *path_parent(const char *path);

const char *path_name(const char *path);

/* The same name with another ending, such as ".so". */
const char *path_with_ending(const char *path, const char *ending);

/* Whether the name is that of a file to compile: C or C++, and C++ alone. */
bool path_is_source(const char *path);
bool path_is_cxx(const char *path);

/* The source of the same name in the same folder. If none is there, the name of the C file. */
const char *path_source_beside(const char *path);

bool folder_has(const char *folder, const char *name);

/* Whether `path` is `folder` or lies below it; both are absolute. */
bool path_is_within(const char *path, const char *folder);

/* How many folders two absolute paths share, the topmost included. */
size_t path_nearness(const char *left, const char *right);

/* How many of the folders that hold them have the same names, from the innermost on. */
size_t path_likeness(const char *left, const char *right);

/* Whether searches pass over that name: it is hidden, or a folder that a build system keeps for
 * itself, with such things as the programs that have tried the compiler. */
bool path_is_private(const char *name);

#endif
