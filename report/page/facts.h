/* What ran, how it was recorded, and what the recording could not see. */
#ifndef AUDITPROF_PAGE_FACTS_H
#define AUDITPROF_PAGE_FACTS_H

#include "profile/profile.h"

#include <jansson.h>

json_t *facts_json(const struct profile *profile);
json_t *facts_unseen_json(const struct profile *profile);

#endif
