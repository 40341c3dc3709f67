// Ownership and errors for OpenSSL's objects. Any thread.
#pragma once

#include <memory>
#include <openssl/err.h>
#include <string>
#include <system_error>

namespace stillframe::server::http {

template <auto Free>
struct Freeing {
    void operator()(auto* object) const { Free(object); }
};

template <class T, auto Free>
using Owned = std::unique_ptr<T, Freeing<Free>>;

// The first cause in this thread's queue of errors, which is then emptied.
inline std::string takeOpenSslError() {
    const unsigned long error = ERR_get_error();
    ERR_clear_error();
    if (ERR_SYSTEM_ERROR(error))
        return std::generic_category().message(ERR_GET_REASON(error));
    const char* reason = ERR_reason_error_string(error);
    return reason != nullptr ? reason : "OpenSSL gives no reason";
}

} // namespace stillframe::server::http
