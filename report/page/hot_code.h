/* Chooses the functions whose code the page embeds: the callers and callees of the heaviest call
   sites, then functions that those call directly, up to a fixed amount of code. */
#ifndef AUDITPROF_PAGE_HOT_CODE_H
#define AUDITPROF_PAGE_HOT_CODE_H

#include "page/page.h"
#include "query/names.h"
#include "symbols/listing.h"

struct hot_function {
    struct binary *binary;
    const struct listing *listing;
    const struct listing_row *rows; /* the listing's, or a part of a very long one */
    size_t row_count;
    ARRAY(uint32_t) frames; /* those that it holds the code of */
};

struct hot_code {
    ARRAY(struct hot_function) functions; /* the heaviest first */
    struct index_map by_start;
    uint32_t *of_function; /* for each profiled function; may be NO_INDEX */
    /* The sites at each instruction, as a chain that ends with NO_INDEX. */
    struct index_map first_sites;
    uint32_t *next_site;
    size_t row_count;
};

struct hot_code hot_code_choose(struct names *names, const struct page *page);

/* Each of these may return NO_INDEX. */
uint32_t hot_code_function_at(const struct hot_code *code, struct binary *binary, uint64_t address);
uint32_t hot_code_first_site(const struct hot_code *code, struct binary *binary, uint64_t address);

void hot_code_free(struct hot_code *code);

#endif
