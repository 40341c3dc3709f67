#include "wrappers/d3d/backend/debug/advice.h"

#include "wrappers/d3d/backend/inspect/fixed_state.h"
#include "wrappers/d3d/backend/inspect/pipeline.h"
#include "wrappers/d3d/backend/mesh/vertex_fetch.h"
#include "wrappers/d3d/calls/call_text.h"
#include "wrappers/d3d/state/state11.h"
#include "wrappers/d3d/system/text.h"

namespace stillframe::d3d {
namespace {

using player::Examination;

// Those between the start and the end of any query, which may be all that they are drawn for.
std::set<std::size_t> drawsInQueries(const CaptureFile& file) {
    std::set<Word> open;
    std::set<std::size_t> positions;
    for (const Call& call : file.frame) {
        const bool issues = call.id() == Id::IDirect3DQuery9_Issue;
        if (issues || call.method->action == Action::Query) {
            const Word query = call.arguments[issues ? 0 : call.method->parameters.size()];
            if (issues ? call.arguments[1] == D3DISSUE_BEGIN : call.method->has(Trait::BeginsQuery))
                open.insert(query);
            else
                open.erase(query);
        } else if (call.method->action == Action::Draw && !open.empty()) {
            positions.insert(&call - file.frame.data());
        }
    }
    return positions;
}

class DrawFacts : public player::AdviceRules {
public:
    explicit DrawFacts(Replayer& replayer)
        : m_replayer(replayer), m_objects(replayer.objects()),
          m_inQueries(drawsInQueries(replayer.file())) {}

    std::vector<std::string> statesBehind(const std::string& cause) const override {
        std::map<std::string, std::vector<std::string>> states{
            {"depth", {"D3DRS_ZENABLE", "D3DRS_ZFUNC", "DepthEnable", "DepthFunc"}},
            {"stencil", {"D3DRS_STENCILFUNC", "D3DRS_STENCILREF", "StencilFunc", "StencilRef"}},
            {"alpha", {"D3DRS_ALPHAFUNC", "D3DRS_ALPHAREF"}},
            {"scissor", {"D3DRS_SCISSORTESTENABLE", "ScissorEnable", "scissor"}},
            {"culled", {"D3DRS_CULLMODE", "CullMode", "FrontCounterClockwise"}},
            {"masked", {"D3DRS_COLORWRITEENABLE", "RenderTargetWriteMask"}}};
        return states[cause];
    }

    Examination examine(player::View& /*view*/, player::DrawId draw) override {
        if (!m_replayer.runs(draw))
            return {};
        Examination facts{.bindings = PipelineReading(m_replayer, draw, Detail::Bindings).bindings};
        if (!m_replayer.rasterizes(draw))
            return facts;
        const bool writes = std::ranges::any_of(facts.bindings, &Binding::writes);
        if (writes || !m_inQueries.contains(m_replayer.file().draws[draw].begin))
            facts.outcome = Examination::Outcome::Judged;
        for (const player::Attachment& one :
             attachmentsOf(m_objects, m_replayer.targetsOf(draw)).colors)
            facts.shadedOutputs.push_back(one.output);
        if (!m_replayer.file().draw(draw).method->has(Trait::DrawsStreamed))
            addArrays(facts, draw);
        return facts;
    }

private:
    std::pair<std::string, std::int64_t> nameAndSize(const VertexStream& stream) const {
        const Ref ref = m_objects.refOf(stream.buffer);
        const Object* buffer = m_objects.find(ref);
        if (buffer == nullptr || !buffer->resource)
            return {};
        return {refText(ref), buffer->resource->shape().width};
    }

    // Thousands of draws may share one large buffer.
    ByteView indexBytes(const VertexStream& indices) {
        const Ref ref = m_objects.refOf(indices.buffer);
        if (!indices.buffer)
            return indices.given;
        if (m_replayer.mayChange(ref) || !m_indices.contains(ref))
            m_indices[ref] = VertexStream{indices.buffer}.read();
        const ByteView all = m_indices[ref];
        return all.subspan(std::min<std::size_t>(indices.offset, all.size()));
    }

    // Empty if it takes none.
    std::optional<std::pair<std::int64_t, std::int64_t>> vertexRange(const VertexFetch& fetch) {
        if (!fetch.indexed())
            return std::pair<std::int64_t, std::int64_t>(fetch.first, std::int64_t(fetch.first) +
                                                                          fetch.count - 1);
        std::vector<std::int64_t> vertices = fetch.vertices(indexBytes(fetch.indices), SIZE_MAX);
        std::erase(vertices, player::restartVertex);
        if (vertices.empty())
            return std::nullopt;
        const auto [least, most] = std::ranges::minmax(vertices);
        return std::pair(least, most);
    }

    // A layout may have more than the shader takes.
    void keepTaken(VertexFetch& fetch, ID3D11DeviceContext* context) const {
        Com<ID3D11VertexShader> shader;
        context->VSGetShader(shader.put(), nullptr, nullptr);
        const std::vector<Semantic> inputs = factsOf(codeOf(m_objects, shader)).inputs;
        std::erase_if(fetch.attributes, [&](const FetchedAttribute& attribute) {
            return std::ranges::none_of(inputs, [&](const Semantic& one) {
                return lowerCase(concat(one.name, one.index)) == lowerCase(attribute.name);
            });
        });
    }

    void addArrays(Examination& facts, player::DrawId draw) {
        VertexFetch fetch = vertexFetchOf(m_replayer, draw);
        if (fetch.count == 0 || fetch.instances == 0)
            return;
        if (const auto context = contextOf(m_replayer.deviceOf(draw))) {
            facts.zeroOutsideBuffers = true;
            keepTaken(fetch, context);
        }
        const VertexStream& indices = fetch.indices;
        if (const auto [name, size] = nameAndSize(indices); !name.empty())
            facts.indices.push_back(
                {name, size, concat(indices.stride * 8, " bits"), fetch.count,
                 indices.offset + (std::int64_t(fetch.first) + fetch.count) * indices.stride});
        const auto vertices = vertexRange(fetch);
        if (!vertices)
            return;
        for (const FetchedAttribute& one : fetch.attributes) {
            const VertexStream& stream = fetch.streams[one.stream];
            const auto [name, size] = nameAndSize(stream);
            player::ArrayUse array{one.name,
                                   name,
                                   size,
                                   std::int64_t(stream.offset) + one.offset,
                                   one.format->blockBytes,
                                   stream.stride,
                                   vertices->first,
                                   vertices->second};
            array.format = toWord(one.format);
            if (const std::optional<std::uint32_t> step = one.instanceStep) {
                array.instanceStep = std::max(*step, 1U);
                array.firstElement = fetch.firstInstance;
                array.lastElement =
                    array.firstElement + (*step != 0 ? (fetch.instances - 1) / *step : 0);
            }
            facts.arrays.push_back(std::move(array));
        }
    }

    Replayer& m_replayer;
    Objects& m_objects;
    std::set<std::size_t> m_inQueries;
    std::map<Ref, Bytes> m_indices;
};

} // namespace

std::unique_ptr<player::AdviceRules> makeAdviceRules(Replayer& replayer) {
    return std::make_unique<DrawFacts>(replayer);
}

} // namespace stillframe::d3d
