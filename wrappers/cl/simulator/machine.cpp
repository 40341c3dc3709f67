// The half of Machine that takes the interpreter over. Oclgrind offers only a run of a whole range,
// so this reaches for private members, of the one version that CMakeLists.txt asks for.
#include "wrappers/cl/simulator/machine.h"

#include "player/player_loop.h"
#include "wrappers/cl/simulator/compiler.h"
#include "wrappers/cl/simulator/oclgrind.h"

#include <llvm/IR/Module.h>
#include <unistd.h>
#include <utility>

namespace stillframe::cl {
namespace {

using oclgrind::Memory;
using oclgrind::WorkGroup;
using oclgrind::WorkItem;

struct Parked {};

oclgrind::Size3 toSize3(const Index3& index) {
    return {index.at[0], index.at[1], index.at[2]};
}

void clearOclgrindSettings() {
    std::vector<std::string> names;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (const std::string_view text = *entry;
            text.starts_with("OCLGRIND_") && !text.starts_with("OCLGRIND_PCH_DIR="))
            names.emplace_back(text.substr(0, text.find('=')));
    }
    for (const std::string& name : names)
        ::unsetenv(name.c_str());
    ::setenv("OCLGRIND_QUICK", "1", 1); // or it would list every work-group
}

} // namespace

class Machine::Relay : public oclgrind::Plugin {
public:
    using Plugin::Plugin;

    Listener* listener = nullptr;
    Watcher* watcher = nullptr;
    bool parking = false;

    void workItemBegin(const WorkItem*) override {
        if (std::exchange(parking, false))
            throw Parked();
    }
    void memoryLoad(const Memory* memory, const WorkItem*, size_t address, size_t size) override {
        pass(memory, address, size, false, false);
    }
    void memoryStore(const Memory* memory, const WorkItem*, size_t address, size_t size,
                     const uint8_t* data) override {
        pass(memory, address, size, true, false, data);
    }
    void memoryAtomicLoad(const Memory* memory, const WorkItem*, oclgrind::AtomicOp operation,
                          size_t address, size_t size) override {
        if (operation != oclgrind::AtomicXchg)
            pass(memory, address, size, false, true);
    }
    void memoryAtomicStore(const Memory* memory, const WorkItem*, oclgrind::AtomicOp,
                           size_t address, size_t size) override {
        pass(memory, address, size, true, true);
    }
    void memoryAllocated(const Memory* memory, size_t address, size_t size, cl_mem_flags,
                         const uint8_t* data) override {
        if (listener)
            listener->allocatedUnset(*memory, memory->extractBuffer(address), data ? 0 : size);
    }
    void workGroupBarrier(const WorkGroup*, uint32_t flags) override {
        if (watcher)
            watcher->fenced((flags & CLK_LOCAL_MEM_FENCE) != 0,
                            (flags & CLK_GLOBAL_MEM_FENCE) != 0);
    }
    void log(oclgrind::MessageType, const char* message) override {
        if (watcher)
            watcher->errorLogged({message, std::strcspn(message, "\n")});
    }

private:
    void pass(const Memory* memory, size_t address, size_t size, bool writes, bool atomic,
              const uint8_t* data = nullptr) const {
        if (listener)
            listener->accessed(
                {*memory, Space(memory->getAddressSpace()), address, size, writes, atomic, data});
    }
};

Machine::Machine(const SavedDispatch& saved, protocol::DispatchInfo& info)
    : m_saved(saved), m_info(info) {
    player::reportDriver("Oclgrind");
    clearOclgrindSettings();
    m_context = new oclgrind::Context;
    m_context->unloadPlugins();
    m_context->registerPlugin(m_relay = new Relay(m_context));
    guardImageFunctions([relay = m_relay](const ImageFault& fault) {
        if (relay->watcher)
            relay->watcher->misusedImage(fault);
    });
    oclgrind::Program& program = compile(*m_context, saved, info.files, info.notes);
    const llvm::Function* function = program.m_module->getFunction(saved.kernel);
    if (function == nullptr || function->isDeclaration())
        throw Unsupported{{{"the source has no kernel of that name as the simulator compiles it"}}};
    m_code = std::make_unique<Code>(*function, info.files);
    m_kernel = program.createKernel(saved.kernel);
    if (m_kernel == nullptr)
        throw Unsupported{{{"a constant or a type that the simulator cannot hold; its own message "
                            "is on standard error",
                            m_code->sites().back().place}}};
    m_kernel->m_requiresUniformWorkGroups = false; // the device has judged that already
    // Oclgrind leaves out the local arrays of a kernel that this one calls.
    for (const llvm::GlobalVariable& variable : program.m_module->globals()) {
        if (variable.getAddressSpace() == oclgrind::AddrSpaceLocal)
            m_kernel->m_values[&variable] = {oclgrind::getTypeSize(variable.getValueType()), 1,
                                             nullptr};
    }
    for (std::size_t at = 0; at < saved.allocations.size(); ++at) {
        const Allocation& allocation = saved.allocations[at];
        const cl_mem_flags flags = !allocation.writable  ? CL_MEM_READ_ONLY
                                   : allocation.readable ? 0
                                                         : CL_MEM_WRITE_ONLY;
        m_addresses.push_back(
            globalMemory().allocateBuffer(allocation.size, flags, saved.inputs[at].data()));
    }
    for (unsigned position = 0; position < m_kernel->getNumArguments(); ++position)
        setArgument(position);
    addSvm();
    addSharedVariables();
    chooseGroupSize();
    enterInvocation();
}

// Oclgrind reports accesses only on a thread that is running a work-item. So this thread starts
// on one, and leaves it standing for good.
void Machine::enterInvocation() {
    m_invocation = new oclgrind::KernelInvocation(m_context, m_kernel, m_info.dimensions,
                                                  toSize3(m_info.offset), toSize3(m_info.global),
                                                  toSize3(m_info.group));
    m_context->notifyKernelBegin(m_invocation);
    m_relay->parking = true;
    try {
        m_invocation->runWorker(0);
    } catch (const Parked&) {
        return;
    }
    throw Unsupported{{{"the simulator cannot set up a work-group of this kernel"}}};
}

void Machine::addSharedVariables() {
    for (const Declared& variable : m_code->sharedVariables()) {
        const Type* element =
            variable.type->kind == Type::Kind::Array ? variable.type->element : variable.type;
        Region region{variable.name,   variable.space, element, 0, variable.type->size, {},
                      variable.address};
        if (variable.space == Space::Private)
            continue;
        if (variable.space != Space::Local)
            region.address =
                m_kernel->getProgram()->getProgramScopeVar(variable.address).getPointer();
        if (variable.space == Space::Global) {
            const Memory::Buffer& buffer = *globalMemory().getBuffer(region.address);
            m_programVariables.emplace_back(
                region.address, protocol::Bytes(buffer.data, buffer.data + buffer.size));
            m_info.notes.push_back(
                "the program-scope variable " + variable.name +
                " starts from its initial value, whatever earlier kernels left in it.");
        }
        m_regions.push_back(region);
    }
}

Memory& Machine::globalMemory() const {
    return *m_context->getGlobalMemory();
}

void Machine::reset() {
    for (std::size_t at = 0; at < m_addresses.size(); ++at)
        std::ranges::copy(m_saved.inputs[at], globalMemory().getBuffer(m_addresses[at])->data);
    for (const auto& [address, bytes] : m_programVariables)
        std::ranges::copy(bytes, globalMemory().getBuffer(address)->data);
}

void Machine::listen(Listener* listener, Watcher* watcher) {
    m_relay->listener = listener;
    m_relay->watcher = watcher;
}

} // namespace stillframe::cl
