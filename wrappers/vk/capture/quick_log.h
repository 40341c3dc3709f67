// The idle way of a command that has only numbers, handles and arrays of those. It writes the bytes
// that writeCall would, but sooner, since the compiler knows their types. Any thread.
#pragma once

#include "wrappers/vk/capture/frames.h"

namespace stillframe::vk {

template <class Value>
struct Many {
    const Value* first;
    std::uint32_t count;
};

template <class Value>
Many(const Value*, std::uint32_t) -> Many<Value>;

class QuickLog {
public:
    // False if the call must take the full way.
    [[gnu::always_inline]] bool open(VkCommandBuffer handle) {
        if (watched.load(std::memory_order_relaxed))
            return false;
        const auto [device, buffer] = commandBufferOf(handle);
        next = &device.call;
        m_buffer = buffer;
        return buffer != nullptr;
    }
    // The full way takes hold of one.
    bool holds(VkPipelineLayout layout) const {
        const auto& held = m_buffer->pipelineLayouts;
        return std::ranges::find(held.rbegin(), held.rend(), wordOf(layout), &Object::handle) !=
               held.rend();
    }
    bool countsDraw() const {
        if (frameControl().wantsCallStacks())
            return false;
        ++m_buffer->draws;
        return true;
    }

    [[gnu::flatten]] void write(Entry entry, VkCommandBuffer handle, const auto&... values) const {
        const std::uint32_t size = (sizeOf(values) + ... + sizeof(std::uint64_t));
        guarded([&] {
            std::uint8_t* at = m_buffer->log.room(sizeof(CallHeader) + size);
            put(at, CallHeader{entry, 0, size});
            put(at, wordOf(handle));
            (put(at, values), ...);
        });
    }

    const Functions* next = nullptr;

private:
    // NOLINTBEGIN(bugprone-sizeof-expression): a value may be a handle
    template <class Value>
    static std::size_t sizeOf(const Value& /*value*/) {
        return sizeof(Value);
    }
    template <class Value>
    static std::size_t sizeOf(const Many<Value>& all) {
        return sizeof all.count + (all.first != nullptr ? all.count * sizeof(Value) : 0);
    }
    template <class Value>
    static void put(std::uint8_t*& at, const Value& value) {
        std::memcpy(std::exchange(at, at + sizeof(Value)), &value, sizeof(Value));
    }
    // NOLINTEND(bugprone-sizeof-expression)
    template <class Value>
    static void put(std::uint8_t*& at, const Many<Value>& all) {
        put(at, all.first != nullptr ? all.count : protocol::calls::noValues);
        const std::size_t bytes = sizeOf(all) - sizeof all.count;
        std::copy_n(reinterpret_cast<const std::uint8_t*>(all.first), bytes,
                    std::exchange(at, at + bytes));
    }

    CommandBuffer* m_buffer = nullptr;
};

} // namespace stillframe::vk
