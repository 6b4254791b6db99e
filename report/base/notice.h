/* Messages for the user, on stderr. */
#ifndef AUDITPROF_BASE_NOTICE_H
#define AUDITPROF_BASE_NOTICE_H

/* One line, made safe, after program_invocation_short_name. */
__attribute__((format(printf, 1, 2))) void notice(const char *format, ...);

#endif
