// What a shader's source does with a storage block or an image. GL tells only that it is used, and
// few shaders declare what they merely read as readonly. Any thread.
#pragma once

#include <string_view>
#include <vector>

namespace stillframe::gl {

// Names, numbers and operators, without the comments. Nothing is preprocessed.
using SourceWords = std::vector<std::string_view>;
SourceWords wordsOfSource(std::string_view source);

struct StorageUse {
    bool loads = false;
    bool stores = false;
    bool atomics = false;

    bool writes() const { return stores || atomics; }
};

StorageUse useOfBlock(const SourceWords& words, std::string_view block);
StorageUse useOfImage(const SourceWords& words, std::string_view image);

} // namespace stillframe::gl
