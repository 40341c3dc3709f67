// The variants of one visit. Their queries are read together, at its end. The player's thread.
#pragma once

#include "wrappers/vk/backend/view.h"

namespace stillframe::vk {

class VariantRuns {
public:
    explicit VariantRuns(Backend& backend) : m_backend(backend) {}

    std::size_t ask(View& view, const player::Variant& variant);
    std::vector<player::Result> finish();

private:
    struct Pending {
        std::size_t result = 0;
        const Queries* pool = nullptr;
        std::uint32_t first = 0;
        std::uint32_t count = 0;
    };

    void run(View& view, const player::Variant& variant);
    void draw(View& view, const player::Variant& variant, const Prober::Steps& steps);
    void countSamples(View& view, const player::Variant& variant);
    void time(View& view, const player::Variant& variant);
    void countFragments(View& view, const player::Variant& variant);
    void findValues(View& view, const player::Variant& variant);
    void readCounts();

    Backend& m_backend;
    std::vector<player::Result> m_results;
    std::vector<Pending> m_pending;
    // The counts of several draws add up in the records.
    std::optional<std::pair<std::size_t, player::Size>> m_counting;
};

// Only the fragments that pass the draw's tests then come to its shader. False if it sets their
// depth.
bool testEarly(Prober& prober, DrawState& state);

} // namespace stillframe::vk
