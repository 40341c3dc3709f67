#include "protocol/file/digest.h"

#include <xxhash.h>

namespace stillframe::protocol {

base::Bytes digestOf(base::ByteView bytes, std::uint64_t before) {
    XXH64_canonical_t digest{};
    XXH64_canonicalFromHash(&digest, XXH3_64bits_withSeed(bytes.data(), bytes.size(), before));
    return {std::begin(digest.digest), std::end(digest.digest)};
}

} // namespace stillframe::protocol
