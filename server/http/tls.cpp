#include "server/http/tls.h"

#include "server/http/certificate.h"
#include "server/http/openssl.h"
#include "server/support/error.h"

#include <array>
#include <fmt/ranges.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

namespace stillframe::server::http {
namespace {

using Digest = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

// OpenSSL would otherwise ask at the terminal, which is the program's.
int noPassword(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) {
    return 0;
}

} // namespace

Tls::Tls(const Access& access) : m_context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free) {
    if (!m_context)
        throw Error(Fault::Failed, "cannot start OpenSSL: {}.", takeOpenSslError());
    const bool generated = access.certificate.empty();
    const std::string certificate = generated ? ownCertificate().string() : access.certificate;
    const std::string key = access.key.empty() ? certificate : access.key;
    const auto remedy = [&](const char* usual) {
        return generated ? "Delete that file to have a new one made." : usual;
    };
    SSL_CTX_set_min_proto_version(context(), TLS1_2_VERSION);
    SSL_CTX_set_options(context(), SSL_OP_NO_RENEGOTIATION | SSL_OP_IGNORE_UNEXPECTED_EOF);
    SSL_CTX_set_mode(context(), SSL_MODE_ENABLE_PARTIAL_WRITE);
    SSL_CTX_set_default_passwd_cb(context(), noPassword);
    if (SSL_CTX_use_certificate_chain_file(context(), certificate.c_str()) != 1)
        throw Error(Fault::Failed, "cannot use the certificate in {}: {}. {}", certificate,
                    takeOpenSslError(), remedy("Give --certificate a file in PEM form."));
    if (SSL_CTX_use_PrivateKey_file(context(), key.c_str(), SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(context()) != 1)
        throw Error(Fault::Failed, "cannot use the key in {}: {}. {}", key, takeOpenSslError(),
                    remedy("Give --key the certificate's own key, in PEM form, with no password."));
}

std::string Tls::fingerprint() const {
    Digest digest{};
    X509_digest(SSL_CTX_get0_certificate(context()), EVP_sha256(), digest.data(), nullptr);
    return fmt::format("{:02X}", fmt::join(digest, ":"));
}

std::string Tls::pinnedKey() const {
    Digest digest{};
    ASN1_item_digest(ASN1_ITEM_rptr(X509_PUBKEY), EVP_sha256(),
                     X509_get_X509_PUBKEY(SSL_CTX_get0_certificate(context())), digest.data(),
                     nullptr);
    std::array<unsigned char, 2 * sizeof digest> text{};
    const int size = EVP_EncodeBlock(text.data(), digest.data(), digest.size());
    return "sha256//" + std::string(text.begin(), text.begin() + size);
}

bool Tls::names(const std::string& host) const {
    return X509_check_host(SSL_CTX_get0_certificate(context()), host.data(), host.size(), 0,
                           nullptr) == 1;
}

} // namespace stillframe::server::http
