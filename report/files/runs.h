/* Puts a folder's recordings together into runs, and finds the programs that left none. */
#ifndef AUDITPROF_FILES_RUNS_H
#define AUDITPROF_FILES_RUNS_H

#include "files/listing.h"

/* Sorts the files, sets their and the shortages' runs, and takes each recording off the launch that
   it answers. */
void runs_find(struct folder *folder);

#endif
