// Direct3D 9 has no stream output. So each vertex is drawn as a point whose colour is one output of
// the shader, and fixed function's positions are worked out.
#include "wrappers/d3d/backend/mesh/mesh.h"
#include "wrappers/d3d/backend/shaders/shader_code.h"
#include "wrappers/d3d/backend/shaders/tokens9.h"
#include "wrappers/d3d/contents/own_drawing9.h"
#include "wrappers/d3d/system/text.h"

#include <algorithm>

namespace stillframe::d3d {
namespace {

using Float4 = std::array<float, 4>;

constexpr UINT gridWidth = 256;
constexpr UINT gridHeight = 255; // a draw may be limited to 65,535 points

// For each row, filled up with 0, 0, 0, 1. Empty if there is no such column.
std::vector<Float4> columnNamed(const protocol::Table& table, const std::string& name) {
    std::size_t offset = 0;
    for (const protocol::Column& column : table.columns) {
        if (column.name == name) {
            std::vector<Float4> rows(table.rowCount(), {0, 0, 0, 1});
            for (std::size_t row = 0, size = table.rowSize(); row < rows.size(); ++row)
                std::copy_n(&table.values[row * size + offset], column.components,
                            rows[row].begin());
            return rows;
        }
        offset += column.components;
    }
    return {};
}

void transformAll(IDirect3DDevice9* device, std::vector<Float4>& positions) {
    DWORD blending = D3DVBF_DISABLE;
    device->GetRenderState(D3DRS_VERTEXBLEND, &blending);
    if (blending != D3DVBF_DISABLE)
        throw player::NoMesh("the draw blends its vertices by fixed function, which is not worked "
                             "out. Ask for stage=input.");
    for (const auto transform : {D3DTS_WORLD, D3DTS_VIEW, D3DTS_PROJECTION}) {
        D3DMATRIX matrix{};
        device->GetTransform(transform, &matrix);
        for (Float4& position : positions) {
            const Float4 given = std::exchange(position, {});
            for (std::size_t at = 0; at < 16; ++at)
                position[at % 4] += given[at / 4] * matrix.m[at / 4][at % 4];
        }
    }
}

// From pixels and 1/w back to clip space.
void leaveViewport(IDirect3DDevice9* device, std::vector<Float4>& positions) {
    D3DVIEWPORT9 view{};
    device->GetViewport(&view);
    for (auto& [x, y, z, w] : positions) {
        w = w != 0 ? 1 / w : 1;
        x = ((x - float(view.X)) * 2 / float(view.Width) - 1) * w;
        y = (1 - (y - float(view.Y)) * 2 / float(view.Height)) * w;
        z *= w;
    }
}

protocol::Table tableOfPositions(const std::vector<Float4>& positions) {
    protocol::Table table{{{usageName(D3DDECLUSAGE_POSITION, 0), 4}}};
    for (const Float4& position : positions)
        table.values.insert(table.values.end(), position.begin(), position.end());
    return table;
}

class PointShading {
public:
    PointShading(IDirect3DDevice9* device, const VertexShader9& shader,
                 const protocol::Table& input)
        : m_device(device), m_shader(shader), m_saved(device), m_rows(input.rowCount()) {
        std::vector<D3DVERTEXELEMENT9> elements;
        const auto feed = [&](const Value9& value, std::vector<Float4> rows) {
            elements.push_back({0, WORD(m_inputs.size() * sizeof(Float4)), D3DDECLTYPE_FLOAT4,
                                D3DDECLMETHOD_DEFAULT, BYTE(value.usage), BYTE(value.index)});
            m_inputs.push_back(std::move(rows));
        };
        for (const Value9& value : shader.inputs())
            if (auto rows = columnNamed(input, usageName(value.usage, value.index)); !rows.empty())
                feed(value, std::move(rows));
        feed(shader.spareInput(), places());
        elements.push_back(D3DDECL_END());
        const Tokens passing = passingPixelCode9(shader.model());
        Com<IDirect3DVertexDeclaration9> declaration;
        Com<IDirect3DPixelShader9> pixels;
        require(m_saved.isWhole() &&
                SUCCEEDED(device->CreateVertexDeclaration(elements.data(), declaration.put())) &&
                SUCCEEDED(device->CreatePixelShader(dwords(passing), pixels.put())) &&
                SUCCEEDED(device->CreateRenderTarget(gridWidth, gridHeight, D3DFMT_A32B32G32R32F,
                                                     D3DMULTISAMPLE_NONE, 0, FALSE, m_target.put(),
                                                     nullptr)) &&
                drawPlainlyTo(device, m_target));
        device->SetVertexDeclaration(declaration);
        device->SetPixelShader(pixels);
        for (const auto state : {D3DRS_POINTSIZE, D3DRS_POINTSIZE_MIN, D3DRS_POINTSIZE_MAX})
            device->SetRenderState(state, std::bit_cast<DWORD>(1.0F));
        device->SetRenderState(D3DRS_POINTSPRITEENABLE, FALSE);
        device->SetRenderState(D3DRS_POINTSCALEENABLE, FALSE);
        device->SetTextureStageState(0, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_DISABLE);
        device->SetTextureStageState(0, D3DTSS_TEXCOORDINDEX, 0);
    }

    // Its whole register, for each row.
    std::vector<Float4> shade(const Value9& output) const {
        Com<IDirect3DVertexShader9> showing;
        require(SUCCEEDED(
            m_device->CreateVertexShader(dwords(m_shader.showing(output)), showing.put())));
        m_device->SetVertexShader(showing);
        std::vector<Float4> values(m_rows);
        for (std::size_t first = 0; first < m_rows; first += gridPoints) {
            const std::size_t count = std::min(m_rows - first, gridPoints);
            std::vector<Float4> vertices;
            for (std::size_t row = first; row < first + count; ++row)
                for (const std::vector<Float4>& input : m_inputs)
                    vertices.push_back(input[row]);
            require(
                SUCCEEDED(m_device->DrawPrimitiveUP(D3DPT_POINTLIST, UINT(count), vertices.data(),
                                                    UINT(m_inputs.size() * sizeof(Float4)))));
            const Bytes drawn = openResource(m_target)->contents(0).value_or(Bytes());
            require(!drawn.empty());
            std::memcpy(&values[first], drawn.data(), count * sizeof(Float4));
        }
        return values;
    }

private:
    static constexpr std::size_t gridPoints = std::size_t(gridWidth) * gridHeight;

    static void require(bool done) {
        if (!done)
            throw player::NoMesh("the driver will not run the vertex shader for its outputs alone. "
                                 "Ask for stage=input.");
    }

    // Pixels have their centres at whole numbers, so those of the first row lie on the view's edge.
    std::vector<Float4> places() const {
        std::vector<Float4> all(m_rows);
        for (std::size_t row = 0; row < m_rows; ++row) {
            const std::div_t at = std::div(int(row % gridPoints), int(gridWidth));
            all[row] = {(float(at.rem) + 0.25F) * 2 / gridWidth - 1,
                        1 - (float(at.quot) + 0.25F) * 2 / gridHeight, 0.5F, 1};
        }
        return all;
    }

    IDirect3DDevice9* m_device;
    const VertexShader9& m_shader;
    SavedState9 m_saved;
    std::size_t m_rows;
    std::vector<std::vector<Float4>> m_inputs;
    Com<IDirect3DSurface9> m_target;
};

protocol::Table shadeAll(IDirect3DDevice9* device, const VertexShader9& shader,
                         const protocol::Table& input, bool onlyPositions) {
    const PointShading points(device, shader, input);
    const auto outputs =
        std::span(shader.outputs()).first(onlyPositions ? 1 : shader.outputs().size());
    protocol::Table table;
    std::vector<std::vector<Float4>> shaded;
    for (const Value9& one : outputs) {
        table.columns.push_back(
            {usageName(one.usage, one.index), std::uint32_t(std::popcount(one.mask))});
        shaded.push_back(points.shade(one));
    }
    for (std::size_t row = 0, rows = input.rowCount(); row < rows; ++row)
        for (std::size_t at = 0; at < outputs.size(); ++at)
            for (std::size_t part = 0; part < 4; ++part)
                if (const float value = shaded[at][row][part]; (outputs[at].mask >> part & 1) != 0)
                    table.values.push_back(outputs[at].clamped ? std::clamp(value, 0.0F, 1.0F)
                                                               : value);
    return table;
}

} // namespace

player::OutputMesh shadeVertices9(Replayer& replayer, std::uint32_t draw, bool onlyPositions) {
    const auto device = as<IDirect3DDevice9>(replayer.deviceOf(draw));
    player::MeshBuilder builder;
    readInputMesh(vertexFetchOf(replayer, draw), builder);
    const bool whole = builder.rows() < std::int64_t(player::MeshBuilder::mostRows);
    protocol::Mesh mesh = builder.finish();
    const protocol::Table input = std::move(mesh.vertices);
    mesh.position = usageName(D3DDECLUSAGE_POSITION, 0);
    Com<IDirect3DVertexShader9> shader;
    device->GetVertexShader(shader.put());
    std::vector<Float4> positions = columnNamed(input, usageName(D3DDECLUSAGE_POSITIONT, 0));
    if (!positions.empty()) {
        leaveViewport(device, positions);
        mesh.vertices = tableOfPositions(positions);
        player::addNote(
            mesh,
            "The vertices come transformed. Their positions are taken back through the viewport.");
    } else if (shader) {
        mesh.vertices = shadeAll(device, VertexShader9(codeOf(replayer.objects(), shader)), input,
                                 onlyPositions);
    } else {
        positions = columnNamed(input, mesh.position);
        if (positions.size() != input.rowCount())
            throw player::NoMesh("the draw's vertices have no position. Ask for stage=input.");
        transformAll(device, positions);
        mesh.vertices = tableOfPositions(positions);
        player::addNote(mesh, "Without a vertex shader, only the position can be had. It is worked "
                              "out from the matrices.");
    }
    return {std::move(mesh), whole};
}

} // namespace stillframe::d3d
