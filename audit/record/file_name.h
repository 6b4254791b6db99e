/* The names of the files that calls were for, each kept once, in bounded memory. Signal-safe. */
#ifndef AUDITPROF_RECORD_FILE_NAME_H
#define AUDITPROF_RECORD_FILE_NAME_H

#include "base/trie.h"
#include "store/store.h"

enum { FILE_NAME_BYTES_AT_MOST = 4096 };

/* Each has room of its own, so that a search through many names leaves some for the open files. */
enum file_name_source { FILE_NAME_OF_PROGRAM, FILE_NAME_OF_KERNEL, FILE_NAME_SOURCES };

struct file_name {
    struct trie_node node;
    const char *text;
    struct store_link record;
};

/* For all files whose names found no room, and for all whose names could not be learnt. */
INTERNAL struct file_name file_name_other, file_name_unknown;

/* Never NULL. `text` is relative to `folder`, unless that is NULL. */
struct file_name *file_name_of(enum file_name_source source, const struct file_name *folder,
                               const char *text, size_t length);

/* 0 if the recording has no room. */
rec_offset file_name_record(struct file_name *name, enum store_need need);

#endif
