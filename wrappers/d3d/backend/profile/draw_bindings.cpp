#include "base/bytes.h"
#include "wrappers/d3d/backend/inspect/pipeline.h"
#include "wrappers/d3d/backend/profile/measuring.h"
#include "wrappers/d3d/calls/call_text.h"
#include "wrappers/d3d/system/text.h"

namespace stillframe::d3d {
namespace {

// The names of objects are left out: they differ between two runs of one program.
std::uint64_t hashSetUp(const CaptureFile& file, std::uint32_t draw) {
    std::string text;
    for (std::size_t at = file.draws[draw - 1].end; at < file.draws[draw].end; ++at) {
        const Call& call = file.frame[at];
        if (!isRun(call))
            continue;
        text += call.method->name;
        for (std::size_t index = 1; index < call.arguments.size(); ++index) {
            const Parameter& parameter = call.method->parameters[index - 1];
            const Type& type = types()[parameter.type];
            if (type.plain && parameter.pass == Pass::Value)
                text += concat(" ", call.arguments[index]);
            else if (type.plain && call.arguments[index] != 0)
                text.append(fromWord<const char*>(call.arguments[index]),
                            call.counts[index] * type.size);
        }
    }
    return base::hashOf(text);
}

std::string targetsText(Replayer& replayer, std::uint32_t draw) {
    const RenderTargets targets = replayer.targetsOf(draw);
    std::string text;
    const auto add = [&](const char* role, const RenderTarget& target) {
        if (target.resource)
            append(text,
                   role + replayer.objects().titleOf(replayer.objects().refOf(target.resource)) +
                       (target.subresource != 0 ? concat(" part ", target.subresource) : ""),
                   " + ");
    };
    for (const RenderTarget& color : targets.colors)
        add("", color);
    add("depth ", targets.depth);
    const std::unique_ptr<Resource> first = openResource(targets.shown().resource);
    if (!first)
        return "no target";
    const Shape& shape = first->shape();
    return concat(text, ", ", shape.atMip(shape.width, targets.shown().subresource), "x",
                  shape.atMip(shape.height, targets.shown().subresource));
}

} // namespace

std::vector<protocol::DrawBindings> listBindings(Replayer& replayer) {
    const CaptureFile& file = replayer.file();
    std::vector<protocol::DrawBindings> all;
    for (std::uint32_t draw = 1; draw <= file.draws.count(); ++draw) {
        replayer.seekBefore(draw);
        std::string program;
        for (const auto& [stage, shader] : shadersOf(replayer, draw))
            append(program, replayer.objects().titleOf(shader), " + ");
        if (program.empty())
            program =
                file.draw(draw).method->action == Action::Draw ? "fixed function" : "no program";
        all.push_back({program, targetsText(replayer, draw), hashSetUp(file, draw)});
    }
    // A clear names one target, and belongs to the pass of the draws that follow into it.
    for (std::size_t at = all.size(); at-- > 1;) {
        const std::string& own = all[at - 1].targets;
        const std::string image = own.substr(0, own.rfind(", "));
        if (file.draw(std::uint32_t(at)).method->action == Action::Clear &&
            (all[at].targets.find(image + ',') != std::string::npos ||
             all[at].targets.find(image + " +") != std::string::npos))
            all[at - 1].targets = all[at].targets;
    }
    return all;
}

} // namespace stillframe::d3d
