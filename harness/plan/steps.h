/* Writes the steps of runtime/protocol/messages.h. */
#ifndef HARNESS_PLAN_STEPS_H
#define HARNESS_PLAN_STEPS_H

#include "harness/plan/plan.h"

/* Resources have the odd keys, and a case's function fixtures the even ones. */
uint64_t steps_resource_key(size_t index);

void steps_put_load(struct buffer *out, const struct module *module);
void steps_put_table(struct buffer *out, const struct table *table);
void steps_put_fixture(struct buffer *out, uint64_t key, const struct setup *setup, size_t need,
                       size_t ordinal);

/* A case's function fixtures and its body. */
void steps_put_case(struct buffer *out, const struct job *job);

#endif
