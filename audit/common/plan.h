/* A plan: which function entries to patch in which objects, with all the code that this takes. The
   launcher writes it and the module applies it without decoding an instruction. It is a
   little-endian file with the same layout on every target. Freestanding and signal-safe.

   For each object the module maps one block near it and copies `block` there:

       entry:  jump to island  ->  island:  jump to the recorder's stub
                                   moved:   the instructions that the jump replaced; jump back

   The block starts with one island for each function, in the functions' order. */
#ifndef AUDITPROF_COMMON_PLAN_H
#define AUDITPROF_COMMON_PLAN_H

#include "recording.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PLAN_MAGIC "AUDPLAN\n"

/* Names a plan file or, with a slash at the end, a folder that a launcher serves. There the base
   plan holds no object, and each object has a plan of its own, named by plan_file_name. To ask for
   one that is missing, write "PID FILE_NAME PATH" and a NUL to the FIFO, which has a reader for as
   long as answers can come. */
#define PLAN_VARIABLE "AUDITPROF_PLAN"
#define PLAN_BASE_FILE "plan"
#define PLAN_REQUEST_FIFO "requests"

enum {
    PLAN_VERSION = 1,
    PLAN_MAX_MB = 1024,
    PLAN_ISLAND_BYTES = 16,
    PLAN_ISLAND_STUB_AT = 8, /* where the module stores the stub's address */
    PLAN_MAX_PATCH_BYTES = 32,
    PLAN_FIELD_BYTES = 4, /* what a relocation changes */
    PLAN_FILE_NAME_BYTES = 2 * RECORDING_MAX_BUILD_ID_BYTES + 1,
};

/* From the start of the file: of an 8-byte aligned array, of bytes, or of NUL-terminated text. */
typedef uint32_t plan_offset;

struct plan_header {
    char magic[8];
    uint32_t version;
    uint32_t file_bytes; /* the file's last byte is a NUL, so that all text ends */
    uint64_t checksum;   /* plan_hash of all that follows this field */
    plan_offset globs;   /* text */
    plan_offset objects;
    uint32_t object_count;
    uint32_t reserved;
};

/* The build ID or, for an object without one, the plan_hash of its executable segments. */
struct plan_identity {
    uint32_t length;
    uint8_t bytes[RECORDING_MAX_BUILD_ID_BYTES];
};

struct plan_object {
    struct plan_identity identity;
    plan_offset name;      /* text: the file name, to tell a rebuilt object from an unplanned one */
    plan_offset skipped;   /* text: lines of NAME, a tab and a reason; the name * stands for all */
    plan_offset functions; /* sorted by entry */
    uint32_t function_count;
    plan_offset block;
    uint32_t block_bytes;
    plan_offset relocations;
    uint32_t relocation_count;
    plan_offset origins; /* sorted by `at`; none where unwinding does not use DWARF */
    uint32_t origin_count;
    uint32_t reach_bytes; /* how far from the object's code the block may lie */
    uint8_t dwarf_stack_pointer;
    uint8_t dwarf_spare_register; /* whose value no caller needs */
    uint8_t reserved[6];
};

enum plan_relocation_kind {
    PLAN_X86_REL32, /* four bytes, relative to their end */
    /* A copy of the RIP-relative displacement at the target, which must refer to the same. */
    PLAN_X86_COPIED,
    PLAN_A64_BRANCH,
    PLAN_A64_PAGE, /* adrp */
    PLAN_ARM_BRANCH,
    PLAN_THUMB_BRANCH,
    PLAN_RELOCATION_KINDS,
};

enum plan_function_flag {
    PLAN_INLINED = 1 << 0,
    PLAN_UNTIMED = 1 << 1, /* it must see its real return address */
    /* Its moved code makes a call by storing a return address, which a shadow stack forbids. */
    PLAN_FORGES_RETURN = 1 << 2,
};

/* Addresses are ELF addresses. */
struct plan_function {
    uint64_t entry;    /* as a pointer to it reads, with ARM's Thumb bit */
    plan_offset name;  /* text */
    uint32_t moved;    /* an offset in the block, with the Thumb bit */
    plan_offset patch; /* patch_bytes to find in the code, then as many to put in their place */
    uint32_t unused;
    int8_t patch_at; /* from `entry` */
    uint8_t patch_bytes;
    uint8_t jump_at;   /* the offset in the patch of the field that leads to the island */
    uint8_t jump_kind; /* enum plan_relocation_kind */
    /* From `entry`: a jump of the patch that the object's unwind tables get wrong; or 0. */
    int8_t stray_jump_at;
    uint8_t flags; /* enum plan_function_flag */
    uint16_t reserved;
};

struct plan_relocation {
    uint64_t target; /* an ELF address */
    uint32_t at;     /* an offset in the block */
    uint32_t kind;   /* enum plan_relocation_kind */
};

/* From here to the next one, moved code is in the state that the function would be in at some
   address, so that an unwinder can carry on from there. */
struct plan_origin {
    uint32_t at;           /* an offset in the block */
    uint32_t address;      /* from the entry of the object's first function */
    uint32_t pushed_bytes; /* that the function would not have on its stack */
};

_Static_assert(sizeof(struct plan_header) == 40, "the layout is an ABI");
_Static_assert(sizeof(struct plan_object) == 88, "the layout is an ABI");
_Static_assert(sizeof(struct plan_function) == 32, "the layout is an ABI");
_Static_assert(sizeof(struct plan_relocation) == 16, "the layout is an ABI");
_Static_assert(sizeof(struct plan_origin) == 12, "the layout is an ABI");

/* Returns NULL if every offset and count stays inside the file, and otherwise what is wrong.
   `file` is 8-byte aligned. The other functions take only a plan that passed. */
const char *plan_problem(const void *file, size_t bytes);

static inline const void *plan_at(const struct plan_header *plan, plan_offset offset)
{
    return (const char *)plan + offset;
}

/* NULL if the plan does not hold the object. */
const struct plan_object *plan_find(const struct plan_header *plan,
                                    const struct plan_identity *identity);

/* Makes the four bytes at `field`, which will run at `place`, refer to `target`. Returns false if
   that is out of their reach. For PLAN_X86_COPIED they must hold the original's bytes. */
bool plan_relocate(uint8_t *field, enum plan_relocation_kind kind, uint64_t place, uint64_t target);

/* Begin with a hash of 0. It finds damage; it does not resist forgery. */
uint64_t plan_hash(uint64_t hash, const void *data, size_t bytes);
uint64_t plan_checksum(const void *file, size_t bytes);

/* Keeps as much of a long ID as fits. */
struct plan_identity plan_identity_of(const void *id, size_t bytes);

void plan_file_name(const struct plan_identity *identity, char name[PLAN_FILE_NAME_BYTES]);

#endif
