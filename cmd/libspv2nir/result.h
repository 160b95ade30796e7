// What the library's C and Go files share, besides the public header.

#include "spv2nir.h"

// Returns zeroed memory that spv2nir_free frees. If there is an owner, which also came from here,
// the memory is freed with that one instead.
__attribute__((visibility("hidden"))) void *spv2nir_allocate(void *owner, size_t size);
