// While it lives, the program's predicate holds back none of Stillframe's own copies and clears.
#pragma once

#include "wrappers/d3d/system/com.h"

#include <d3d11.h>

namespace stillframe::d3d {

class Unpredicated {
public:
    explicit Unpredicated(ID3D11DeviceContext* context) : m_context(context) {
        context->GetPredication(m_predicate.put(), &m_value);
        if (m_predicate)
            context->SetPredication(nullptr, FALSE);
    }
    ~Unpredicated() {
        if (m_predicate)
            m_context->SetPredication(m_predicate, m_value);
    }

private:
    ID3D11DeviceContext* m_context;
    Com<ID3D11Predicate> m_predicate;
    BOOL m_value = FALSE;
};

} // namespace stillframe::d3d
