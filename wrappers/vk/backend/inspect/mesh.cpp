// A draw's vertices, before and after its shaders.
#include "player/shaders/spirv/compiling.h"
#include "protocol/calls/call_text.h"
#include "wrappers/vk/backend/inspect/vertices.h"

#include <cmath>
#include <fmt/format.h>

namespace stillframe::vk {
namespace {

using player::Topology;

Topology topologyOf(VkPrimitiveTopology topology) {
    using enum Topology;
    constexpr std::array all{Points,
                             Lines,
                             LineStrip,
                             Triangles,
                             TriangleStrip,
                             TriangleFan,
                             LinesWithAdjacency,
                             LineStripWithAdjacency,
                             TrianglesWithAdjacency,
                             TriangleStripWithAdjacency,
                             Patches};
    return all.at(std::min<std::size_t>(topology, all.size() - 1));
}

// A shader's outputs, each after four numbers that tell its vertex.
struct OutputRecords {
    std::vector<spirv::StageOutput> outputs;
    std::size_t size = 4;
    spirv::Words words;
    bool whole = true;

    std::size_t count() const { return words.size() / size; }
    std::array<std::uint32_t, 4> numbersOf(std::size_t record) const {
        return protocol::calls::valueAt<std::array<std::uint32_t, 4>>(&words[record * size]);
    }
};

// Only a geometry shader sees which of a tessellator's vertices belong together.
Stage passingOn(const DrawState& state) {
    const auto hasMode = [&](spv::ExecutionMode mode) {
        return state.stage(StageId::HS)->module().hasMode(mode) ||
               state.stage(StageId::DS)->module().hasMode(mode);
    };
    const char* shapes = "layout(triangles) in; layout(triangle_strip";
    if (hasMode(spv::ExecutionModeIsolines))
        shapes = "layout(lines) in; layout(line_strip";
    if (hasMode(spv::ExecutionModePointMode))
        shapes = "layout(points) in; layout(points";
    return std::make_shared<StageCode>(
        StageCode::Making{VK_SHADER_STAGE_GEOMETRY_BIT, "main"},
        spirv::compile(fmt::format(R"(#version 450
            {}, max_vertices = 3) out;
            void main() {{
                for (int at = 0; at < gl_in.length(); ++at) {{
                    gl_Position = gl_in[at].gl_Position;
                    EmitVertex();
                }}
            }})",
                                   shapes),
                       {spv::ExecutionModelGeometry, "main", 0x10000}));
}

// Without `isNumbered`, primitives may share their numbers, so each invocation takes a ticket.
OutputRecords recordOutputs(View& view, DrawState state, bool isNumbered, bool onlyPositions) {
    constexpr std::uint32_t room = 16 << 20;
    Prober& prober = view.prober();
    const StageId id = state.lastVertexStage().value_or(StageId::VS);
    prober.silence(state);
    prober.clearRecords(room);
    state.fixed.raster.rasterizerDiscardEnable = VK_TRUE;
    state.stages.erase(StageId::PS);
    const spirv::Numbering numbering = prober.numberingOf(state);
    const Stage shader = state.stage(id);
    OutputRecords records;
    const auto record = [&](spirv::Editor& editor, spirv::Words words) {
        spirv::Words values;
        records.outputs = readOutputs(editor, shader->uses(), values);
        if (onlyPositions && !records.outputs.empty()) {
            records.outputs.resize(1);
            values.resize(records.outputs[0].type.words());
        }
        words.insert(words.end(), values.begin(), values.end());
        records.size = words.size();
        addRecord(editor, words, room);
    };
    prober.probe(state, id, "", [&](spirv::Editor& editor) {
        if (id == StageId::VS)
            return editor.atEnd([&] { record(editor, numbersOfVertex(editor, numbering)); });
        const spirv::Id ticket = editor.variable(spv::StorageClassPrivate, editor.uintType());
        editor.atStart([&] {
            editor.statement(spv::OpStore, {ticket, editor.countUp(editor.word(1))});
        });
        forEachEmitted(editor, [&](spirv::Words numbers) {
            if (!isNumbered)
                numbers[1] = editor.load(ticket, editor.uintType());
            record(editor, numbers);
        });
    });
    prober.draw(state);
    const std::size_t count = prober.readRecords(0, 1)[0];
    records.whole = count <= (room - 4) / records.size;
    records.words =
        prober.readRecords(4, std::min(count, (room - 4) / records.size) * records.size);
    return records;
}

// For each row of the mesh that it makes, the record.
using Rows = std::vector<std::optional<std::size_t>>;

Rows assembleVertices(View& view, const OutputRecords& records, protocol::Mesh& mesh) {
    std::map<std::array<std::uint32_t, 4>, std::size_t> known;
    for (std::size_t at = 0; at < records.count(); ++at)
        known[records.numbersOf(at)] = at;
    const std::uint32_t firstView = view.state().firstView();
    const Topology topology = topologyOf(view.state().fixed.assembly.topology);
    Rows rows;
    std::uint32_t number = 0;
    for (const SingleDraw& draw : singleDrawsOf(view)) {
        player::VertexRun run = runOf(view, draw);
        run.vertices.push_back(player::restartVertex);
        for (std::uint32_t instance = 0; instance < draw.instances && draw.count != 0 &&
                                         rows.size() <= player::MeshBuilder::mostRows;
             ++instance) {
            std::size_t start = rows.size();
            for (const std::int64_t vertex : run.vertices) {
                const auto found = known.find(
                    {number, draw.firstInstance + instance, std::uint32_t(vertex), firstView});
                if (vertex == player::restartVertex)
                    assemble(mesh, topology, std::exchange(start, rows.size()), rows.size());
                else
                    rows.push_back(found != known.end() ? std::optional(found->second)
                                                        : std::nullopt);
            }
        }
        number += view.prober().numberingOf(view.state()).draws ? 1 : 0;
    }
    return rows;
}

// Each has its primitive, its invocation, its place among what that emits, and its strip.
Rows assembleEmitted(const spirv::Module& module, const OutputRecords& records,
                     protocol::Mesh& mesh) {
    Rows rows;
    for (std::size_t at = 0; at < records.count(); ++at)
        rows.emplace_back(at);
    const auto numbersOf = [&](std::optional<std::size_t> row) {
        return records.numbersOf(row.value_or(0));
    };
    std::ranges::sort(rows, {}, numbersOf);
    Topology topology = module.hasMode(spv::ExecutionModeOutputLineStrip) ? Topology::LineStrip
                                                                          : Topology::TriangleStrip;
    topology = module.hasMode(spv::ExecutionModeOutputPoints) ? Topology::Points : topology;
    for (std::size_t start = 0, end = 1; end <= rows.size(); ++end)
        if (end == rows.size() || numbersOf(rows[end])[2] == 0 ||
            numbersOf(rows[end])[3] != numbersOf(rows[start])[3])
            assemble(mesh, topology, std::exchange(start, end), end);
    return rows;
}

void fillTable(protocol::Mesh& mesh, const OutputRecords& records, const Rows& rows) {
    protocol::Table& table = mesh.vertices;
    table.columns = {{"primitive", 1, false}};
    std::vector<tracing::Leaf> leaves;
    for (const spirv::StageOutput& output : records.outputs) {
        std::ranges::copy(leavesOf(output.name, output.type), std::back_inserter(leaves));
        if (output.isPosition)
            mesh.position = output.name;
    }
    for (const tracing::Leaf& leaf : leaves)
        table.columns.push_back({leaf.path, std::uint32_t(leaf.type.scalars()),
                                 leaf.type.kind == tracing::Type::Kind::Float});
    std::uint32_t next = 0;
    for (protocol::Primitive& primitive : mesh.primitives) {
        for (std::uint32_t& row : std::span(primitive.rows).first(primitive.corners)) {
            const std::optional<std::size_t> record = rows[std::exchange(row, next++)];
            table.values.push_back(double(&primitive - mesh.primitives.data()));
            if (!record) {
                table.values.resize(table.values.size() + table.rowSize() - 1, NAN);
                continue;
            }
            std::span<const std::uint32_t> words =
                std::span(records.words).subspan(*record * records.size + 4);
            for (const tracing::Leaf& leaf : leaves)
                for (const auto& bits : takeScalars(leaf.type, words))
                    table.values.push_back(tracing::numberOf(leaf.type.kind, bits.value_or(0)));
        }
    }
}

} // namespace

void View::vertexInput(player::MeshBuilder& into) {
    const std::vector<SingleDraw> draws = singleDrawsOf(*this);
    const std::vector<FetchedAttribute> attributes = attributesOf(*this);
    for (const FetchedAttribute& one : attributes)
        into.declare(
            {one.location,
             {one.name, std::uint32_t(std::clamp<std::size_t>(one.format.channels.size(), 1, 4)),
              std::ranges::none_of(one.format.channels, &base::Channel::isInteger)}});
    const VkPrimitiveTopology topology = state().fixed.assembly.topology;
    into.begin(topologyOf(topology),
               protocol::calls::nameOfConstant(typeOf_VkPrimitiveTopology, topology));
    for (const SingleDraw& draw : draws) {
        const player::VertexRun run = runOf(*this, draw);
        std::vector<player::VertexArray> arrays;
        for (const FetchedAttribute& one : attributes) {
            const auto [first, last] = one.elementsOf(run).value_or(std::pair(0, -1));
            const auto within = [&](std::int64_t byte) {
                return std::uint64_t(
                    std::clamp<std::int64_t>(byte + one.offset, 0, std::int64_t(one.range.size)));
            };
            const std::uint64_t start = within(first * one.stride);
            const std::uint64_t end =
                std::max(within(last * one.stride + one.format.blockBytes), start);
            arrays.push_back({one.location, one.format,
                              bytesOf({one.range.buffer, one.range.offset + start, end - start}),
                              std::int64_t(start) - one.offset, one.stride, one.instanceStep});
        }
        if (!into.addRun(arrays, run))
            return;
    }
}

player::OutputMesh View::vertexOutput(bool onlyPositions) try {
    const std::vector<SingleDraw> draws = singleDrawsOf(*this);
    DrawState drawn = state();
    player::OutputMesh output;
    protocol::Mesh& mesh = output.mesh;
    if (drawn.stage(StageId::DS) && !drawn.stage(StageId::GS)) {
        if (backend().replayer().gpu().features.geometryShader == VK_FALSE)
            throw NoProbe("This driver has no geometry shaders. Ask for overlay=wireframe.");
        drawn.stages[StageId::GS] = passingOn(drawn);
        player::addNote(mesh, "After tessellation, only the position can be had.");
    }
    const Stage emitting = drawn.stage(StageId::GS);
    if (emitting && std::popcount(drawn.viewMask()) > 1)
        throw NoProbe("It makes its primitives for several views. Ask for overlay=wireframe.");
    const bool isNumbered =
        draws.size() == 1 && draws[0].instances == 1 && !drawn.stage(StageId::DS);
    if (emitting && !isNumbered)
        player::addNote(mesh, "What comes of one patch, or of one primitive's instances, is in the "
                              "order in which the driver ran it.");
    const OutputRecords records = recordOutputs(*this, drawn, isNumbered, onlyPositions);
    const Rows rows = emitting ? assembleEmitted(emitting->module(), records, mesh)
                               : assembleVertices(*this, records, mesh);
    fillTable(mesh, records, rows);
    output.whole = records.whole && rows.size() <= player::MeshBuilder::mostRows;
    if (!output.whole)
        player::addNote(mesh, "Only some of the vertices are given, since there are too many; the "
                              "others are left out, or nan.");
    if (!mesh.primitives.empty())
        player::addTopology(
            mesh, std::array{"points", "lines", "triangles"}.at(mesh.primitives[0].corners - 1));
    return output;
} catch (const NoProbe& refusal) {
    throw player::NoMesh(std::string("the draw's output cannot be had. ") + refusal.what());
}

} // namespace stillframe::vk
