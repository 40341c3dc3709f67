// FD/Pipeline: a node for each stage.
#include "base/text.h"
#include "server/routes/inspection.h"

namespace stillframe::server::routes {
namespace {

protocol::Pipeline pipelineOf(Request& request, bool markChanges) {
    return request.ask(protocol::GetPipeline{{}, selectedDraw(request), markChanges});
}

Reply shaderText(Request& request, std::size_t id) {
    const protocol::Stage stage = pipelineOf(request, false).stages.at(id);
    if (!stage.noSource.empty())
        throw Error(Fault::NotFound,
                    "{} has no source at draw {}: {}. Choose another draw or stage.",
                    protocol::stageNames.at(id).name, selectedDraw(request), stage.noSource);
    std::string text;
    for (const protocol::Shader& shader : stage.shaders)
        text += (text.empty() ? "" : "\n") + shader.source;
    return routing::textReply(base::printable(text));
}

void addStageNode(Node& pipeline, std::size_t id) {
    const auto& [name, title] = protocol::stageNames.at(id);
    Node& node = pipeline.child(std::string(name), std::string(name), std::string(title));
    constexpr std::array helps{"The stage's state", "Uniforms and block members by name",
                               "The images that are bound", "The buffers that are bound"};
    for (std::size_t section = 0; section < helps.size(); ++section) {
        const auto fill = [=](Request& request, Element xml) {
            const bool onlyMarked = flagArgument(request, "marked");
            const protocol::Pipeline all = pipelineOf(request, true);
            const protocol::Stage& stage = all.stages.at(id);
            writeSection(addStage(xml, stage), stage, protocol::Section(section), onlyMarked);
            protocol::writeNotes(xml, all.notes);
        };
        node.xml(std::string(protocol::sectionNames.at(section)) + ".xml", helps.at(section), fill)
            .withArguments({"marked"});
    }
    node.xml("Shader.xml", "The shader's source and logs", [=](Request& request, Element xml) {
        const protocol::Stage stage = pipelineOf(request, false).stages.at(id);
        writeShaders(addStage(xml, stage), stage);
    });
    node.command("Shader.txt", "The shader's source alone",
                 [=](Request& request) { return shaderText(request, id); })
        .withTag("ShaderText");
}

} // namespace

void addPipeline(Node& fd) {
    Node& pipeline = fd.child("Pipeline", "Pipeline", "Pipeline");
    pipeline
        .xml("Pipeline.xml", "Every stage at once",
             [](Request& request, Element xml) {
                 write(xml, pipelineOf(request, true), flagArgument(request, "marked"));
             })
        .withArguments({"marked"})
        .withTag("AllStages");
    for (std::size_t id = 0; id < protocol::stageNames.size(); ++id)
        addStageNode(pipeline, id);
}

} // namespace stillframe::server::routes
