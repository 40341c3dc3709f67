// Reads what is bound to a device into a neutral pipeline, and into a list of the resources in it.
#pragma once

#include "wrappers/d3d/backend/inspect/images.h"
#include "wrappers/d3d/backend/shaders/shader_code.h"
#include "wrappers/d3d/replay/replayer.h"

namespace stillframe::d3d {

using protocol::Section;
using protocol::StageId;

// What the draw does with a resource that is bound.
enum class Access : std::uint8_t { None, Read, Write, ReadWrite };

using player::Binding;

enum class Detail : std::uint8_t { Bindings, Everything };

class PipelineReading {
public:
    // Of the state in which the draw starts; the replay must stand there.
    PipelineReading(Replayer& replayer, std::uint32_t draw, Detail detail);
    // Of a device that has done nothing yet.
    PipelineReading(Replayer& replayer, IUnknown* device);

    protocol::Pipeline pipeline;
    std::vector<Binding> bindings; // only a constant block that lacks its buffer has no resource

    // The rest is for the readers of each version.
    bool detailed() const { return m_detail == Detail::Everything; }
    const Call* call() const { return m_call; }
    Objects& objects() { return m_objects; }

    // What follows goes there.
    void enter(StageId stage, Section section, std::string group = "");
    void add(const std::string& name, std::string value, std::string type = "");
    void addMembers(const char* type, const void* item, const std::string& prefix = "");
    // The object may be a view or a surface, which stands for its resource.
    void bind(IUnknown* object, Access access, Binding::Role role = Binding::Role::Other);
    void bindDepth(IUnknown* object, bool tests, bool writes);
    void lackBuffer(StageId stage, const std::string& block);

    void markUsed(StageId stage) { stageOf(stage).used = m_fits(stage); }
    // With no shader, the stage is fixed function, or not in use.
    const ShaderNames& setShader(StageId stage, IUnknown* shader);
    protocol::Stage& stageOf(StageId stage) { return pipeline.stages.at(std::size_t(stage)); }

private:
    void read(IUnknown* device);
    void bindOperands(Replayer& replayer, std::uint32_t draw);

    Objects& m_objects;
    Detail m_detail = Detail::Everything;
    const Call* m_call = nullptr;
    // Whether the draw passes through that stage at all.
    std::function<bool(StageId)> m_fits = [](StageId) { return true; };
    StageId m_stage = StageId::IA;
    Section m_section = Section::State;
    std::string m_group;
};

void readPipeline9(PipelineReading& into, IUnknown* device);
void readPipeline11(PipelineReading& into, ID3D11DeviceContext* context);

// With the defaults of its states. The replay must stand before the draw.
protocol::Pipeline readPipeline(Replayer& replayer, std::uint32_t draw);
// Those of the draw's shaders. The replay must stand before the draw.
std::vector<std::pair<StageId, Ref>> shadersOf(Replayer& replayer, std::uint32_t draw);

} // namespace stillframe::d3d
