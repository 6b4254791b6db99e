#include "page/page.h"

#include "formats/json_value.h"
#include "page/answer.h"
#include "page/call_tree.h"
#include "page/comparison.h"
#include "page/data.h"
#include "page/difference.h"
#include "page/facts.h"
#include "page/scopes.h"
#include "page/timeline.h"
#include "profile/summary.h"

#include "page_text.inc"

void page_write(FILE *stream, const struct contents *contents)
{
    const struct profile *profile = contents->counted.profile;
    struct summary summary = summary_of(profile, NO_INDEX);
    fwrite(page_before_data, 1, sizeof page_before_data, stream);
    data_write(stream, "{\"generator\":", json_string("auditprof " AUDITPROF_VERSION));
    data_write(stream, ",\"program\":", json_text(text_file_name(summary.program)));
    data_write(stream, ",\"timed\":", json_boolean(contents->timed));
    data_write(stream, ",\"sampled\":", json_boolean(contents->stacks.profile));
    data_write(stream, ",\"runs\":", json_integer(summary.run_count));
    data_write(stream, ",\"calls\":", json_integer(summary.calls));
    data_write(stream, ",\"wallNs\":", json_integer(summary.wall_ns));
    data_write(stream, ",\n\"facts\":", facts_json(profile));
    data_write(stream, ",\n\"notices\":", contents->notices);
    data_write(stream, ",\n\"unseen\":", facts_unseen_json(profile));
    fputs(",\n\"scopes\":", stream);
    scopes_write(stream, contents);
    call_tree_write(stream, contents);
    data_write(stream, ",\n\"listings\":", contents->listings);
    data_write(stream, ",\n\"files\":", contents->files);
    data_write(stream, ",\n\"names\":", contents->names);
    data_write(stream, ",\n\"comparison\":", comparison_json(contents));
    data_write(stream, ",\n\"answer\":", answer_json(contents));
    fputs(",\n\"differences\":", stream);
    difference_write(stream, contents);
    fputs(",\n\"timeline\":", stream);
    timeline_write(stream, contents);
    /* Last, as all of the above add to it. */
    fputs(",\n\"frames\":", stream);
    catalog_write(stream, contents->catalog);
    fputc('}', stream);
    fwrite(page_after_data, 1, sizeof page_after_data, stream);
}
