/* The example that this attempt is trying: where its choices come from, and the record of them. */
#ifndef RUNTIME_PROPERTY_CHOICES_H
#define RUNTIME_PROPERTY_CHOICES_H

#include "runtime/property/chance.h"
#include "runtime/protocol/choices.h"

/* Each generator calls this first. The chance is for making its proposals. */
struct chance *draw_begin(const char *generator, const char *label);

/* Records a choice and returns it: the proposal, unless the example's choices were given. */
int64_t choose(enum choice_kind kind, int64_t low, int64_t high, int64_t proposal);

/* Records what the generator has made of its choices. */
void draw_end(enum draw_kind kind, const char *label, const void *result, size_t size);

/* Discards the example, which has outgrown a limit. */
_Noreturn void example_outgrown(void);

#endif
