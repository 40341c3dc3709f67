// Runs the variants of one visit. Reading a result waits for the GPU, so many are read at once. The
// player's thread.
#pragma once

#include "wrappers/gl/backend/debug/draw_images.h"
#include "wrappers/gl/backend/debug/fragment_runs.h"

namespace stillframe::gl {

class VariantBatch {
public:
    VariantBatch(Replayer& replayer, FragmentRuns& fragments)
        : m_replayer(replayer), m_fragments(fragments) {}
    ~VariantBatch();
    VariantBatch(const VariantBatch&) = delete;
    VariantBatch& operator=(const VariantBatch&) = delete;

    // Gives the place of its result.
    std::size_t add(const player::Variant& variant);
    std::vector<player::Result> finish();

private:
    struct Query {
        std::size_t result;
        GLuint name;
        bool trustsZero;
    };
    struct Sum {
        OutputSum values;
        std::vector<std::size_t> results;
    };

    player::Result run(const player::Variant& variant);
    player::Result countSamples(const player::Variant& variant);
    void queryAgain(const player::Variant& variant);
    void collect();

    Replayer& m_replayer;
    FragmentRuns& m_fragments;
    std::vector<player::Result> m_results;

    // What is still to be read. It belongs to one context.
    std::uint32_t m_context = 0;
    std::size_t m_firstUnread = 0;
    std::vector<Query> m_queries;
    std::map<std::tuple<GLuint, GLsizei, GLsizei>, Sum> m_sums; // by output and size
    std::optional<FragmentCounter> m_counter;
};

} // namespace stillframe::gl
