/* Tells the report what the recording may be missing. Signal-safe. */
#ifndef AUDITPROF_STORE_NOTES_H
#define AUDITPROF_STORE_NOTES_H

#include "common/recording.h"

/* `names` has one name to a line. */
void notes_add(enum rec_note_kind kind, rec_offset object, const char *names);

#endif
