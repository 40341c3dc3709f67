#include "wrappers/cl/layer/profile/methods.h"

#include "wrappers/cl/layer/profile/registers.h"
#include "wrappers/cl/layer/trace/journal.h"

namespace stillframe::cl {
namespace {

using protocol::journal::Method;

// Some libraries make a kernel for each dispatch, so equal methods share a number.
std::uint32_t numberOf(const Method& method) {
    static std::mutex mutex;
    static auto& numbers = *new std::map<protocol::Bytes, std::uint32_t>;
    const std::lock_guard lock(mutex);
    const auto [entry, fresh] = numbers.try_emplace(protocol::encode(method));
    if (fresh)
        entry->second = appendRecord(protocol::journal::RecordType::Method, entry->first);
    return entry->second;
}

} // namespace

std::uint32_t kernelMethod(Kernel& kernel, cl_device_id device) {
    std::unique_lock lock(objects.mutex);
    for (const auto& [known, number] : kernel.methods) {
        if (known == device)
            return number;
    }
    lock.unlock();
    Method method{kernel.name->text, Method::Kind::Kernel};
    addRegisters(method, kernel, device);
    const std::uint32_t number = numberOf(method);
    lock.lock();
    return kernel.methods.emplace_back(device, number).second;
}

std::uint32_t transferMethod(Id function) {
    static std::array<std::atomic<std::uint32_t>, static_cast<std::size_t>(Id::Count)> known;
    std::atomic<std::uint32_t>& numberFromOne = known[static_cast<std::size_t>(function)];
    if (numberFromOne == 0) {
        const Function& described = functionOf(function);
        const std::string name = described.name + std::strlen("clEnqueue");
        const bool copies = described.work == Work::Read || described.work == Work::Copy;
        numberFromOne = numberOf({name, copies ? Method::Kind::Copy : Method::Kind::Other}) + 1;
    }
    return numberFromOne - 1;
}

} // namespace stillframe::cl
