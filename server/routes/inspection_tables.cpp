// FD: buffers and meshes, a page of rows at a time.
#include "protocol/forms/inspection_forms.h"
#include "server/routes/routes.h"
#include "server/routes/row_format.h"

namespace stillframe::server::routes {
namespace {

constexpr std::uint32_t usualRows = 1000;
constexpr std::uint32_t maxRows = 100'000;
constexpr std::uint64_t maxBytes = 256U << 20;

protocol::GetBufferData bufferRequest(Request& request) {
    const auto offset = request.argument("offset");
    return {
        {}, 0, request.requiredArgument("id").text(), offset ? offset->integer(0, INT64_MAX) : 0};
}

Reply rawBuffer(Request& request, BufferSource fetch) {
    protocol::GetBufferData wanted = bufferRequest(request);
    const auto size = request.argument("size");
    const std::uint64_t left = fetch(request, wanted).size - wanted.offset;
    wanted.size = size ? size->integer(1, maxBytes) : left;
    if (wanted.size > maxBytes)
        throw Error(Fault::TooLarge,
                    "that is {} bytes, and the limit is {}. Ask for parts with offset and size.",
                    left, maxBytes);
    const protocol::Bytes bytes = fetch(request, wanted).bytes;
    return {"application/octet-stream",
            {reinterpret_cast<const char*>(bytes.data()), bytes.size()}};
}

protocol::Table bufferRows(Request& request, BufferSource fetch) {
    const RowFormat format(request.argument("format").value_or(Value("format", "ubyte16")));
    const std::uint64_t stride = request.number("stride", 1, maxBytes).value_or(format.size());
    const std::uint64_t first = request.number("first").value_or(0);
    const std::uint64_t count = request.number("count", 1, maxRows).value_or(usualRows);
    protocol::GetBufferData wanted = bufferRequest(request);
    const protocol::BufferData buffer = fetch(request, wanted);
    const std::uint64_t left = buffer.size - wanted.offset;
    if (left < format.size())
        throw Error(Fault::BadValue,
                    "a row takes {} bytes, and {} has {} there. Give a shorter format.",
                    format.size(), buffer.resource, left);
    const std::uint64_t total = (left - format.size()) / stride + 1;
    if (first >= total)
        throw Error(Fault::BadValue, "{} has no row {}. Give a number from 0 to {}.",
                    buffer.resource, first, total - 1);
    wanted.offset += first * stride;
    wanted.size = std::min((count - 1) * stride, maxBytes) + format.size();
    protocol::Table table = format.decode(fetch(request, wanted).bytes, stride);
    table.firstRow = first;
    table.totalRows = total;
    return table;
}

protocol::GetMesh meshRequest(Request& request) {
    return {{}, selectedDraw(request), request.choice("stage", {"input", "output"}) == 1};
}

protocol::Mesh meshRows(Request& request) {
    protocol::GetMesh wanted = meshRequest(request);
    wanted.firstRow = request.number("first").value_or(0);
    wanted.rowCount = request.number("count", 1, maxRows).value_or(usualRows);
    return request.ask(wanted);
}

Reply meshShape(Request& request) {
    protocol::GetMesh wanted = meshRequest(request);
    wanted.shape = true;
    return routing::textReply(meshObj(request.ask(wanted), wanted.output));
}

Reply csvReply(const protocol::Table& table) {
    return routing::textReply(tableCsv(table), "text/csv");
}

} // namespace

void addBuffers(Node& node, BufferSource fetch) {
    const std::vector<std::string> rows{"id", "offset", "format", "stride", "first", "count"};
    node.command("Buffer.bin", "A buffer's bytes",
                 [fetch](Request& request) { return rawBuffer(request, fetch); })
        .withArguments({"id", "offset", "size"})
        .withTag("BufferBytes");
    node.xml("Buffer.xml", "A buffer as typed rows",
             [fetch](Request& request, Element xml) { write(xml, bufferRows(request, fetch)); })
        .withArguments(rows);
    node.command("Buffer.csv", "The same rows",
                 [fetch](Request& request) { return csvReply(bufferRows(request, fetch)); })
        .withArguments(rows)
        .withTag("BufferCsv");
}

void addTables(Node& fd) {
    addBuffers(fd, [](Request& request, const protocol::GetBufferData& wanted) {
        protocol::GetBufferData atDraw = wanted;
        atDraw.draw = selectedDraw(request);
        return request.ask(atDraw);
    });
    fd.xml("Mesh.xml", "The draw's vertices, before or after the vertex stages",
           [](Request& request, Element xml) { write(xml, meshRows(request)); })
        .withArguments({"stage", "first", "count"});
    fd.command("Mesh.csv", "The same rows",
               [](Request& request) { return csvReply(meshRows(request).vertices); })
        .withArguments({"stage", "first", "count"})
        .withTag("MeshCsv");
    fd.command("Mesh.obj", "Their positions and primitives", meshShape)
        .withArguments({"stage"})
        .withTag("MeshObj");
}

} // namespace stillframe::server::routes
