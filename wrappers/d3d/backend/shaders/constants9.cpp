#include "wrappers/d3d/backend/shaders/constants9.h"

#include "wrappers/d3d/state/slots9.h"
#include "wrappers/d3d/system/text.h"

namespace stillframe::d3d {
namespace {

struct BankMethods {
    Id get;
    Id set;
    UINT registers;
};

BankMethods methodsOf(protocol::StageId stage, Bank9 bank) {
#define BANK(Stage, Letter, registers)                                                             \
    BankMethods {                                                                                  \
        Id::IDirect3DDevice9_Get##Stage##ShaderConstant##Letter,                                   \
            Id::IDirect3DDevice9_Set##Stage##ShaderConstant##Letter, registers                     \
    }
    constexpr BankMethods all[2][3] = {
        {BANK(Pixel, B, wholeConstants9), BANK(Pixel, I, wholeConstants9),
         BANK(Pixel, F, pixelConstants9)},
        {BANK(Vertex, B, wholeConstants9), BANK(Vertex, I, wholeConstants9),
         BANK(Vertex, F, vertexConstants9)}};
#undef BANK
    return all[stage == protocol::StageId::VS ? 1 : 0][bank];
}

} // namespace

std::vector<ShaderVariable> registers9(protocol::StageId stage, Bank9 bank) {
    std::vector<ShaderVariable> all;
    for (UINT number = 0; number < methodsOf(stage, bank).registers; ++number)
        all.push_back(registerVariable("bic"[bank] + concat(number), "bif"[bank], bank, number));
    return all;
}

Bytes readConstants9(IDirect3DDevice9* device, protocol::StageId stage, Bank9 bank) {
    const BankMethods methods = methodsOf(stage, bank);
    Bytes bytes(std::size_t(methods.registers) * (bank == BooleanBank ? 4 : 16));
    callMethod(methods.get, device, 0, bytes.data(), methods.registers);
    return bytes;
}

void writeConstants9(IDirect3DDevice9* device, protocol::StageId stage, Bank9 bank,
                     ByteView bytes) {
    const BankMethods methods = methodsOf(stage, bank);
    callMethod(methods.set, device, 0, bytes.data(), methods.registers);
}

} // namespace stillframe::d3d
