// Values as the recorder's words, and as text. Any thread.
#pragma once

#include "player/shaders/trace/type.h"
#include "protocol/link/shader_messages.h"

namespace stillframe::tracing {

constexpr std::size_t mostSteps = 200'000;

// The bits of each scalar, or nothing for one that has not been set.
using Scalars = std::vector<std::optional<std::uint64_t>>;

// Takes its words from the front. There must be enough.
Scalars takeScalars(const Type& type, std::span<const std::uint32_t>& words);
double numberOf(Type::Kind kind, std::uint64_t bits);
bool allFinite(const Type& type, const Scalars& scalars);

protocol::ShaderVariable describe(const std::string& path, const Type& type,
                                  const Scalars& scalars);

// A numeric output at the shader's end.
struct Output {
    std::size_t variable = 0;
    Leaf leaf;
    Scalars scalars;
};

// Only what both have counts. `tolerance` is relative to the value's largest component.
protocol::ComparedOutput compare(const Output& traced, const Scalars& real, double tolerance);

} // namespace stillframe::tracing
