#include "setting_values.h"

#include <stddef.h>

_Static_assert(RECORDING_MAX_MB == 2048, "a message names it");

const char *setting_parse_mode(const char *text, enum rec_mode *mode)
{
    static const char names[][8] = {
        [REC_MODE_TIME] = "time", [REC_MODE_SAMPLE] = "sample", [REC_MODE_COUNT] = "count"
    };

    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        size_t same = 0;
        while (text[same] && (text[same] | ('a' - 'A')) == names[i][same])
            same++;
        if (!text[same] && !names[i][same]) {
            *mode = (enum rec_mode)i;
            return NULL;
        }
    }
    return "the modes are time, sample and count";
}

const char *setting_parse_megabytes(const char *text, unsigned *megabytes)
{
    unsigned number = 0;

    for (; *text >= '0' && *text <= '9' && number <= RECORDING_MAX_MB; text++)
        number = number * 10 + (*text - '0');
    if (*text || number < 1 || number > RECORDING_MAX_MB)
        return "give a whole number of megabytes, from 1 to 2048";
    *megabytes = number;
    return NULL;
}
