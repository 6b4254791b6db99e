#include "filter_groups.h"

#include <stddef.h>

const struct filter_group filter_groups[] = {
    { ":io",
      "open openat creat close read write pread pwrite readv writev preadv pwritev preadv2 "
      "pwritev2 preadv64v2 pwritev64v2 lseek fsync fdatasync sync syncfs truncate ftruncate "
      "fallocate posix_fallocate posix_fadvise sendfile splice copy_file_range dup dup[23] pipe "
      "pipe2 fcntl ioctl flock stat [fl]stat fstatat statx xstat [fl]xstat fxstatat statfs fstatfs "
      "access faccessat readlink readlinkat realpath unlink unlinkat remove rename renameat "
      "renameat2 link linkat symlink symlinkat mkdir mkdirat rmdir mkstemp mkstemps mkostemp "
      "tmpfile opendir fdopendir readdir readdir_r scandir getdents closedir fopen fdopen freopen "
      "fclose fread fwrite fflush fseek fseeko ftell ftello rewind f[gs]etpos feof ferror "
      "clearerr fileno setbuf setvbuf getc fgetc getchar gets fgets getline getdelim ungetc putc "
      "fputc putchar puts fputs perror getwc fgetwc fgetws putwc fputwc fputws uflow overflow "
      "underflow printf [fdvw]printf v[fdw]printf fwprintf vfwprintf scanf [fv]scanf vfscanf "
      "socket connect accept accept4 shutdown send sendto sendmsg sendmmsg recv recvfrom recvmsg "
      "recvmmsg poll ppoll select pselect epoll_wait epoll_pwait epoll_ctl aio_* ",
      "_chk _unlocked _2 _time64 64 " },
    { ":memory",
      "malloc calloc realloc reallocarray free free_sized aligned_alloc posix_memalign memalign "
      "valloc pvalloc malloc_usable_size malloc_trim mmap munmap mremap mprotect madvise brk sbrk "
      "_Zn[wa][jm]* _Zd[la]Pv* ",
      "64 " },
    { ":string",
      "memcpy mempcpy memccpy memmove memset memcmp memcmpeq memchr memrchr rawmemchr memmem bcmp "
      "bcopy bzero explicit_bzero index rindex strlen strnlen st[rp]cpy st[rp]ncpy strlcpy strcat "
      "str[nl]cat strcmp strncmp strcasecmp strncasecmp strverscmp strcoll strxfrm strchr "
      "strchrnul strrchr strstr strcasestr strspn strcspn strpbrk strsep strtok strtok_r strdup "
      "strndup strto[dfl] strtol[dl] strtoul strtoull strto[iu]max ato[fil] atoll sprintf "
      "snprintf asprintf vsprintf vsnprintf vasprintf sscanf vsscanf wcs* wmem* ",
      "_chk _l " },
    { ":locks",
      "pthread_mutex_* pthread_rwlock_* pthread_spin_* pthread_cond_* pthread_barrier_* "
      "pthread_once sem_* mtx_* cnd_* call_once flockfile ftrylockfile funlockfile flock lockf ",
      "64 " },
    { ":math",
      "sin cos tan sincos asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 exp10 "
      "expm1 log log2 log10 log1p logb ilogb pow sqrt cbrt hypot erf erfc [lt]gamma [jy][01n] "
      "ceil floor trunc round roundeven lround llround rint lrint llrint nearbyint fmod "
      "remainder remquo fabs fdim fma fmax fmin frexp ldexp modf scalbn scalbln copysign "
      "nextafter cabs carg cexp clog cpow csqrt csin ccos ctan ",
      "_finite _r f128 f l " },
    { NULL, NULL, NULL },
};
