/* Certified cryptography hashes its code in memory, and stops if that differs. No code of an object
   that defines one of these symbols may be changed. */
#ifndef AUDITPROF_COMMON_SELF_CHECK_H
#define AUDITPROF_COMMON_SELF_CHECK_H

static const char *const signs_of_self_check[] = {
    "BORINGSSL_bcm_text_start",
    "BORINGSSL_integrity_test",
    "FIPS_incore_fingerprint",
    "wolfCrypt_GetCoreHash_fips",
};

#endif
