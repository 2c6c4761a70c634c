/* The rows of PARAMS and PARAMS_FROM. A table goes by the address of its record. */
#ifndef RUNTIME_STEPS_TABLES_H
#define RUNTIME_STEPS_TABLES_H

#include <tine/internal/record.h>

/* Runs the body of a PARAMS_FROM. Its rows last until the scope ends. */
void table_make(const struct tine_record *record);

/* A PARAMS_FROM is run again after collection, so its row is known by the hash of its id too. */
void *table_row(const struct tine_record *record, size_t index, uint64_t id_hash);

#endif
