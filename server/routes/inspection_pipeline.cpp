// FD/Pipeline: a node for each stage that the API has.
#include "base/text.h"
#include "protocol/forms/pipeline_forms.h"
#include "server/routes/routes.h"
#include "server/support/words.h"

namespace stillframe::server::routes {
namespace {

using protocol::StageId;
using Titles = std::map<StageId, std::string>;

// The player sends every stage of any API.
protocol::TitledPipeline pipelineOf(Request& request, const Titles& titles, bool markChanges) {
    const bool onlyMarked = markChanges && request.flag("marked");
    protocol::Pipeline all =
        request.ask(protocol::GetPipeline{{}, selectedDraw(request), markChanges});
    protocol::TitledPipeline pipeline{all.draw, {}, std::move(all.notes), !onlyMarked};
    for (const auto& [id, title] : titles) {
        protocol::Stage& stage = all.stages.at(std::size_t(id));
        std::erase_if(stage.properties, [&](const protocol::Property& property) {
            return onlyMarked && !property.defaultValue && !property.previousValue;
        });
        pipeline.stages.push_back({std::move(stage), title});
    }
    return pipeline;
}

Reply shaderText(Request& request, const protocol::TitledStage& stage) {
    if (!stage.noSource.empty())
        throw Error(Fault::NotFound,
                    "{} has no source at draw {}: {}. Choose another draw or stage.", stage.name(),
                    selectedDraw(request), stage.noSource);
    std::string text;
    for (const protocol::Shader& shader : stage.shaders)
        text += (text.empty() ? "" : "\n") + shader.source;
    return routing::textReply(base::printable(text));
}

// `only` holds that one stage.
void addStagePages(Node& node, const Titles& only) {
    constexpr std::array helps{"The stage's state", "Uniforms and block members by name",
                               "The images that are bound", "The buffers that are bound"};
    for (std::size_t section = 0; section < helps.size(); ++section) {
        const auto fill = [=](Request& request, Element xml) {
            const protocol::TitledPipeline pipeline = pipelineOf(request, only, true);
            write(xml, protocol::StagePage{pipeline.stages.front(), protocol::Section(section),
                                           pipeline.notes});
        };
        node.xml(std::string(protocol::sectionNames.at(section)) + ".xml", helps.at(section), fill)
            .withArguments({"marked"});
    }
    node.xml("Shader.xml", "The shader's source and logs", [=](Request& request, Element xml) {
        write(xml, pipelineOf(request, only, false).stages.front());
    });
    node.command("Shader.txt", "The shader's source alone",
                 [=](Request& request) {
                     return shaderText(request, pipelineOf(request, only, false).stages.front());
                 })
        .withTag("ShaderText");
}

} // namespace

void addPipeline(Node& fd, const launch::Wrapper& wrapper) {
    const Titles& titles = wrapper.capabilities.stages;
    Node& pipeline = fd.child("Pipeline", "Pipeline", "Pipeline");
    pipeline
        .xml("Pipeline.xml", "Every stage at once",
             [titles](Request& request, Element xml) {
                 write(xml, pipelineOf(request, titles, true));
             })
        .withArguments({"marked"})
        .withTag("AllStages");
    std::vector<std::string> names;
    for (const auto& [id, title] : titles) {
        const std::string& name = names.emplace_back(protocol::stageNames.at(std::size_t(id)));
        addStagePages(pipeline.child(name, name, title), {{id, title}});
    }
    for (const std::string_view name : protocol::stageNames) {
        if (!pipeline.findChild(name))
            pipeline.lacks.push_back(
                {std::string(name), fmt::format("{} has no stage {}. Choose one of: {}.",
                                                wrapper.api, name, join(names))});
    }
}

} // namespace stillframe::server::routes
