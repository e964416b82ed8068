#pragma once

// SALTUS_UNDER_ASAN is 1 under AddressSanitizer. GCC and Clang each tell that in their own way.
#ifdef __SANITIZE_ADDRESS__
#define SALTUS_UNDER_ASAN 1
#elif defined(__has_feature)
#define SALTUS_UNDER_ASAN __has_feature(address_sanitizer)
#else
#define SALTUS_UNDER_ASAN 0
#endif
