#include "base/memory.h"
#include "gate/effect.h"
#include "gate/stable_names.h"
#include "unit.h"

static const char *const symbols[][3] = {
    { "libc.so.6", "__snprintf_chk", "snprintf" },
    { "libc.so.6", "__open64_2", "open" },
    { "libc.so.6", "fopen64", "fopen" },
    { "libc.so.6", "__fxstat64", "fstat" },
    { "libc.so.6", "__stat64_time64", "stat" },
    { "libc.so.6", "__isoc99_sscanf", "sscanf" },
    { "libc.so.6", "__isoc23_strtol", "strtol" },
    { "libc.so.6", "__strlen_evex", "strlen" },
    { "libc.so.6", "__memmove_chk_avx_unaligned_erms", "memmove" },
    { "libc.so.6", "__strcasecmp_l_sse4_2", "strcasecmp_l" },
    { "libc.so.6", "__memcpy_sve", "memcpy" },
    { "libm.so.6", "__ieee754_exp_fma", "exp" },
    { "libm.so.6", "sinf64", "sinf64" },
    { "libc.so.6", "__ctype_b_loc", "__ctype_b_loc" },
    { "libc.so.6", "dup2", "dup2" },
    { "libxxhash.so.0", "XXH64", "XXH64" },
    { "job", "f.constprop.0.isra.0", "f" },
    { "job", "f.part.0.cold", "f" },
    { "job", "f.arch_haswell", "f" },
    { "job", "_Z1fv._omp_fn.2", "_Z1fv" },
    { "job", "step.1.isra.0", "step.1" },
    { "job", "helper.lto_priv.1", "helper.lto_priv.1" },
    { "job", "runtime.mallocgc", "runtime.mallocgc" },
    { "job", ".omp_outlined..3", ".omp_outlined..3" },
    { "job", ".", "." },
};

START_TEST(variants_share_a_symbol)
{
    char *stable = stable_symbol(symbols[_i][1], symbols[_i][0]);
    ck_assert_str_eq(stable, symbols[_i][2]);
    free(stable);
}

static const char *const families[][2] = {
    { "run()::{lambda(int)#2}::operator()(int)", "run()::{lambda(int)#}::operator()(int)" },
    { "run()::$_12::operator()(int)", "run()::$_::operator()(int)" },
    { "f(int) [clone .llvm.123]", "f(int)" },
    { "helper.__uniq.1234.llvm.99", "helper" },
    { "step.1", "step" },
    { "libfoo.so.6+0x1234", "libfoo.so.6+0x1234" },
};

START_TEST(namesakes_share_a_family)
{
    char *family = family_name(families[_i][0]);
    ck_assert_str_eq(family, families[_i][1]);
    free(family);
}

START_TEST(pieces_are_told_from_clones)
{
    ck_assert_int_eq(piece_of("f.isra.0"), PIECE_WHOLE);
    ck_assert_int_eq(piece_of("f.part.0.isra.0"), PIECE_PART);
    ck_assert_int_eq(piece_of(".omp_outlined..3"), PIECE_REGION);
    ck_assert_int_eq(piece_of("f.omp_outlined_debug__"), PIECE_REGION);
}

START_TEST(functions_have_their_effects)
{
    static const char *const examples[EFFECT_COUNT][4] = {
        [EFFECT_NONE] = { "memcpy", "snprintf", "execute", "sin" },
        [EFFECT_MEMORY] = { "malloc", "free", "_Znwm", "mmap" },
        [EFFECT_STREAM] = { "fputs", "getc_unlocked", "fprintf", "getline" },
        [EFFECT_LOCK] = { "pthread_mutex_lock", "sem_post", "pthread_cond_wait", "flockfile" },
        [EFFECT_THREAD] = { "pthread_create", "thrd_create", "clone", "clone3" },
        [EFFECT_PROCESS] = { "fork", "execvp", "system", "posix_spawn" },
        [EFFECT_SYSTEM] = { "write", "getdents", "nanosleep", "fflush" },
    };
    for (enum effect effect = 0; effect < EFFECT_COUNT; effect++)
        for (size_t i = 0; i < LENGTH_OF(examples[0]); i++)
            ck_assert_msg(effect_of(examples[effect][i]) == effect, "%s", examples[effect][i]);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, variants_share_a_symbol, 0, LENGTH_OF(symbols));
    tcase_add_loop_test(tests, namesakes_share_a_family, 0, LENGTH_OF(families));
    tcase_add_test(tests, pieces_are_told_from_clones);
    tcase_add_test(tests, functions_have_their_effects);
}
