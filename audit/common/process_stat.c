#include "common/process_stat.h"

enum { NAME_FIELD = 2, STATE_FIELD, PARENT_FIELD, THREADS_FIELD = 20, BIRTH_FIELD = 22 };

struct process_stat process_stat_parse(const char *text)
{
    struct process_stat stat = { 0 };
    const char *rest = "";

    /* The name is in parentheses, and may hold anything. */
    for (; *text; text++)
        if (*text == ')')
            rest = text + 1;
    for (int field = NAME_FIELD; *rest && field <= BIRTH_FIELD; rest++) {
        unsigned digit = *rest - '0';
        if (*rest == ' ')
            field++;
        else if (field == STATE_FIELD)
            stat.state = *rest;
        else if (field == PARENT_FIELD)
            stat.parent = 10 * stat.parent + digit;
        else if (field == THREADS_FIELD)
            stat.threads = 10 * stat.threads + digit;
        else if (field == BIRTH_FIELD)
            stat.birth = 10 * stat.birth + digit;
    }
    return stat;
}
