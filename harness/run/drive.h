/* A drive is a job's driver at work: the wave in progress, and which of its attempts are where. */
#ifndef HARNESS_RUN_DRIVE_H
#define HARNESS_RUN_DRIVE_H

#include "harness/run/driver.h"
#include "harness/run/results.h"

/* Sets `job->drive`. It has no wave until it is advanced. */
void drive_open(struct results *results, struct job_run *job, const struct driver *driver);

/* Asks for a new wave if the last has ended. Returns false when the drive is over. */
bool drive_advance(struct drive *drive);

size_t drive_waiting(const struct drive *drive);
size_t drive_running(const struct drive *drive);

/* Takes a waiting attempt and returns its number. */
uint32_t drive_start(struct drive *drive, struct attempt *attempt);

/* Each attempt that was started comes to one of these. */
void drive_give_back(struct drive *drive, uint32_t number);
void drive_take(struct drive *drive, uint32_t number, const struct report *report, uint64_t serial);

/* Starts no more attempts. The job is to finish with those details, or with NULL not at all. */
void drive_abandon(struct drive *drive, const struct details *lasting_details);

/* Judges the job of a drive that is over, and frees it. Returns false if it is to be tried again.
 */
bool drive_close(struct drive *drive);

#endif
