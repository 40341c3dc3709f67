#include "wrappers/gl/advice/advice_barriers.h"

#include "wrappers/gl/backend/inspect/call_work.h"
#include "wrappers/gl/calls/call_names.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

constexpr GLint64 mostComparedBytes = 4 << 20;
constexpr GLbitfield byStoringShaders = GL_SHADER_STORAGE_BARRIER_BIT |
                                        GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                                        GL_ATOMIC_COUNTER_BARRIER_BIT;

std::string nameOfBarrier(GLbitfield bit) {
    return enumName(bit, describe(Id::glMemoryBarrier).parameters()[0].group);
}

bool reaches(const Binding& binding, const Binding::Part& stored) {
    const Binding::Part& used = binding.part;
    // Which mips and layers a sampler reads is up to the shader.
    if (binding.kind == Binding::Kind::Image)
        return binding.barrier == GL_TEXTURE_FETCH_BARRIER_BIT ||
               (used.level == stored.level &&
                (!used.layer || !stored.layer || used.layer == stored.layer));
    // Where only the start of what is read is known, that stands for it.
    return (!stored.size || used.offset < stored.offset + *stored.size) &&
           stored.offset < used.offset + used.size.value_or(1);
}

} // namespace

BarrierCheck::Access BarrierCheck::accessOf(const Binding& binding,
                                            const std::vector<Binding>& all) {
    if ((binding.barrier & byStoringShaders) == 0)
        return {{.loads = binding.reads || binding.writes}};
    const auto program = std::ranges::find_if(all, [&](const Binding& one) {
        return one.kind == Binding::Kind::Program && one.stage == binding.stage;
    });
    if (program == all.end() || !program->resource)
        return {};
    const auto [known, isNew] =
        m_accesses.try_emplace({*program->resource, binding.stage, binding.slot});
    if (!isNew)
        return known->second;
    const std::vector<StageProgram> stages = stagePrograms(m_replayer, DrawKind::None);
    const auto stage = std::ranges::find(stages, binding.stage, &StageProgram::stage);
    if (stage == stages.end())
        return {};
    const LinkedProgram& linked = m_replayer.executor().programs().linked(stage->program);
    std::string source;
    for (const LinkedShader& shader : linked.shaders)
        if (shader.type == stage->type)
            source += shader.source + '\n';
    const SourceWords words = wordsOfSource(source);
    const auto has = [&](std::string_view word) { return std::ranges::count(words, word) != 0; };
    const std::string name = binding.slot.substr(0, binding.slot.find_first_of("[."));
    Access& access = known->second;
    access.certain = linked.hasSource() && !has("endif");
    if (binding.barrier == GL_ATOMIC_COUNTER_BARRIER_BIT)
        access = {{.loads = has("atomicCounter"),
                   .atomics = has("atomicCounterIncrement") || has("atomicCounterDecrement") ||
                              has("atomicCounterAdd")}};
    else if (!linked.hasSource())
        access.use = {.loads = !binding.writes, .stores = binding.writes};
    else if (binding.barrier == GL_SHADER_STORAGE_BARRIER_BIT)
        access.use = useOfBlock(words, name);
    else
        access.use = useOfImage(words, name);
    // Fragments under an interlock see each other's stores, from draw to draw too.
    if (has("beginInvocationInterlockARB") || has("beginInvocationInterlockNV"))
        access.use = {.atomics = true};
    return access;
}

Bytes BarrierCheck::contentsOf(const Store& store) {
    const Features& features = m_replayer.device().features();
    const GLuint buffer = m_replayer.names().find(NameClass::Buffer, store.resource.name);
    const ScopedBuffer bound(GL_ARRAY_BUFFER, buffer);
    const GLint64 rest = boundBufferSize(features, GL_ARRAY_BUFFER) - store.part.offset;
    Bytes bytes(
        std::clamp<GLint64>(std::min(rest, store.part.size.value_or(rest)), 0, mostComparedBytes));
    awaitStores(features);
    return readBuffer(features, buffer, store.part.offset, bytes) ? bytes : Bytes();
}

void BarrierCheck::settleDoubts() {
    for (const auto& [store, before] : std::exchange(m_doubtful, {})) {
        m_replayer.seekAfter(store.draw);
        if (contentsOf(store) != before)
            m_stores.push_back(store);
    }
}

void BarrierCheck::report(std::uint32_t draw, const Store& store, GLbitfield barrier,
                          std::string_view user) {
    const std::string id = resourceId(m_replayer.file(), store.resource);
    const std::string bit = nameOfBarrier(barrier);
    m_out.push_back({draw,
                     Finding::Severity::Warning,
                     "missing-barrier",
                     bit,
                     fmt::format("{} uses {}, which a shader of draw {} stores to, and may not see "
                                 "what was stored. Call glMemoryBarrier({}) between them.",
                                 user, id, store.draw, bit),
                     id,
                     false,
                     {{std::string(user), "resource"}}});
}

void BarrierCheck::checkRead(std::size_t position) {
    const Call call = m_replayer.file().calls()[position];
    const Command& command = call.command();
    const Arguments arguments = call.arguments();
    const bool texture = command.find(Data::PackOutput).has_value();
    if (command.has(Trait::ReadsTarget) || (!texture && command.has(Trait::WritesTexture)))
        return;
    m_replayer.seek(position);
    const NameClass nameClass = texture ? NameClass::Texture : NameClass::Buffer;
    const GLenum target = arguments.get("readTarget", arguments.get(Role::Target));
    const ObjectKey key =
        command.find(nameClass)
            ? m_replayer.names().keyOf(nameClass, arguments.get(nameClass))
            : keyOfOurs(m_replayer, nameClass,
                        texture ? textureReachedBy(arguments) : boundBuffer(target));
    Binding read{.kind = texture ? Binding::Kind::Image : Binding::Kind::Buffer};
    read.barrier = texture ? GL_TEXTURE_UPDATE_BARRIER_BIT : GL_BUFFER_UPDATE_BARRIER_BIT;
    read.part.level = arguments.get<GLint>("level");
    read.part.offset = arguments.get("readOffset", arguments.get<GLint64>(Role::Offset));
    read.part.size = arguments.get<GLint64>(Role::Length, INT32_MAX);
    // A persistent mapping has rules of its own.
    if (command.action == Action::Map && command.find(Role::Length) &&
        (arguments.get("access") & GL_MAP_PERSISTENT_BIT) != 0)
        return;
    for (const Store& store : m_stores)
        if (store.resource == key && (store.visibleTo & read.barrier) == 0 &&
            reaches(read, store.part))
            return report(m_replayer.file().draws().leadUpTo(position), store, read.barrier,
                          command.name);
}

void BarrierCheck::followCall(std::size_t position) {
    const Call call = m_replayer.file().calls()[position];
    const Command& command = call.command();
    if (Programs::handles(command))
        m_accesses.clear();
    if (m_stores.empty() || call.error() != GL_NO_ERROR)
        return;
    if (call.id() == Id::glMemoryBarrier || call.id() == Id::glMemoryBarrierEXT ||
        call.id() == Id::glMemoryBarrierByRegion) {
        for (Store& store : m_stores)
            store.visibleTo |= call.arguments().at(0);
    } else if (call.id() == Id::sfUseContext) {
        // Contexts wait for each other by other means, which a capture does not show.
        m_stores.clear();
    } else if (command.action == Action::Delete) {
        forEachName(call, [&](NameClass nameClass, GLuint name) {
            std::erase_if(m_stores, [&](const Store& store) {
                return store.resource == m_replayer.names().keyOf(nameClass, name);
            });
        });
    } else if (command.has(Trait::Allocates) && command.has(Trait::WritesBuffer)) {
        m_replayer.seek(position);
        const ObjectKey key = command.find(NameClass::Buffer)
                                  ? m_replayer.names().keyOf(
                                        NameClass::Buffer, call.arguments().get(NameClass::Buffer))
                                  : keyOfOurs(m_replayer, NameClass::Buffer,
                                              boundBuffer(call.arguments().get(Role::Target)));
        std::erase_if(m_stores, [&](const Store& store) { return store.resource == key; });
    } else if (workOf(call) == Work::ReadBack || command.find("readOffset")) {
        checkRead(position);
    }
}

void BarrierCheck::followCalls(std::size_t end) {
    settleDoubts();
    for (; m_position < end; ++m_position)
        followCall(m_position);
    clearErrors();
}

void BarrierCheck::followDraw(std::uint32_t draw, const std::vector<Binding>& bindings) {
    std::vector<Store> made;
    std::set<std::pair<ObjectKey, GLbitfield>> told;
    for (const Binding& binding : bindings) {
        if (!binding.resource || binding.barrier == 0)
            continue;
        const auto [use, certain] = accessOf(binding, bindings);
        // Atomic operations see each other with no barrier.
        const auto unseen = std::ranges::find_if(m_stores, [&, use = use](const Store& store) {
            return store.resource == binding.resource && (store.visibleTo & binding.barrier) == 0 &&
                   (use.loads || (use.atomics && !store.onlyAtomic)) &&
                   reaches(binding, store.part);
        });
        if (unseen != m_stores.end() && told.emplace(*binding.resource, binding.barrier).second)
            report(draw, *unseen, binding.barrier, binding.slot);
        if (!binding.writes || !use.writes())
            continue;
        const Store store{*binding.resource, binding.part, draw, !use.stores};
        if (certain || (binding.kind == Binding::Kind::Image && !binding.reads))
            made.push_back(store);
        else if (binding.kind == Binding::Kind::Buffer)
            m_doubtful.emplace_back(store, contentsOf(store));
    }
    // The newest store to a part stands for the earlier ones, so the list stays short.
    for (const Store& store : made) {
        std::erase_if(m_stores, [&](const Store& old) {
            return old.resource == store.resource && old.onlyAtomic == store.onlyAtomic &&
                   std::tie(old.part.level, old.part.layer, old.part.offset, old.part.size) ==
                       std::tie(store.part.level, store.part.layer, store.part.offset,
                                store.part.size);
        });
        m_stores.push_back(store);
    }
}

} // namespace stillframe::gl
