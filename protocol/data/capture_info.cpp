#include "protocol/data/capture_info.h"

#include <charconv>

namespace stillframe::protocol {
namespace {

struct NamedValue {
    std::string name;
    std::string value;
    static auto fields(auto& self) { return std::tie(self.name, self.value); }
};
using NamedValues = std::vector<NamedValue>;

void forEachField(auto& info, auto visit) {
    visit("api", info.api);
    visit("program", info.program);
    visit("arguments", info.arguments);
    visit("pid", info.pid);
    visit("addressBits", info.addressBits);
    visit("frame", info.frame);
    visit("vendor", info.vendor);
    visit("renderer", info.renderer);
    visit("driverVersion", info.driverVersion);
    visit("environment", info.environment);
    visit("warning", info.warnings);
}

void store(NamedValues& values, const char* name, const std::string& text) {
    values.push_back({name, text});
}
void store(NamedValues& values, const char* name, std::uint64_t number) {
    values.push_back({name, std::to_string(number)});
}
void store(NamedValues& values, const char* name, const std::vector<std::string>& list) {
    for (const std::string& text : list)
        values.push_back({name, text});
}

void load(const std::string& text, std::string& field) {
    field = text;
}
void load(const std::string& text, std::vector<std::string>& field) {
    field.push_back(text);
}
void load(const std::string& text, std::unsigned_integral auto& field) {
    if (std::from_chars(text.data(), text.data() + text.size(), field).ec != std::errc())
        throw WireError("a number in the capture's description is not a number");
}

} // namespace

Bytes encodeCaptureInfo(const CaptureInfo& info) {
    NamedValues values;
    forEachField(info, [&](const char* name, const auto& field) { store(values, name, field); });
    return encode(values);
}

CaptureInfo decodeCaptureInfo(ByteView bytes) {
    CaptureInfo info;
    for (const NamedValue& stored : decode<NamedValues>(bytes)) {
        forEachField(info, [&](const char* name, auto& field) {
            if (stored.name == name)
                load(stored.value, field);
        });
    }
    return info;
}

} // namespace stillframe::protocol
