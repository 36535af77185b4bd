#include "coordinator/api/tls_port.h"

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/crypto/certificates.h"
#include "common/os/files.h"
#include "coordinator/api/identity.h"
#include "grpcpp/security/auth_metadata_processor.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/security/tls_certificate_provider.h"
#include "grpcpp/security/tls_credentials_options.h"
#include "grpcpp/server_builder.h"
#include "spdlog/spdlog.h"

namespace backseat {
namespace {

namespace layout = credentials_layout;
using std::filesystem::path;

constexpr unsigned kReloadSeconds = 1;
constexpr int kKeepaliveMilliseconds = 60'000;
constexpr auto kExpiryWarning = std::chrono::days(30);

// Turns strangers away on their headers, before a message of theirs is read or a thread is taken.
class Doorman final : public grpc::AuthMetadataProcessor {
 public:
  explicit Doorman(Gatekeeper& gatekeeper) : gatekeeper_(gatekeeper) {}

  bool IsBlocking() const override { return false; }

  grpc::Status Process(const InputMetadata& metadata, grpc::AuthContext* tls,
                       OutputMetadata* /*consumed*/, OutputMetadata* /*response*/) override {
    // Proxies and probes ask this without credentials.
    const auto method = metadata.find(":path");
    if (method != metadata.end() && method->second == "/grpc.health.v1.Health/Check") {
      return grpc::Status::OK;
    }
    const absl::Status known = gatekeeper_.Authenticate(RemoteIdentity(metadata, tls)).status();
    return {static_cast<grpc::StatusCode>(known.code()), std::string(known.message())};
  }

 private:
  Gatekeeper& gatekeeper_;
};

absl::Status WithoutTls(absl::string_view problem) {
  return absl::FailedPreconditionError(absl::StrCat("TCP is served only with TLS, and ", problem,
                                                    "; `backseat authorize` makes the files"));
}

absl::StatusOr<std::string> ReadPem(const path& file) {
  absl::StatusOr<std::string> pem = ReadFile(file);
  return pem.ok() ? pem : WithoutTls(absl::StrCat("the server ", pem.status().message()));
}

// Empty if there is none, and so only tokens are taken.
path AuthorityIn(const path& credentials) {
  std::error_code error;
  return exists(credentials / layout::kAuthority, error) ? credentials / layout::kAuthority
                                                         : path();
}

// Newer versions of gRPC deprecate the only way that Debian's has.
template <typename Options>
Options OptionsFor(const std::shared_ptr<grpc::experimental::CertificateProviderInterface>& files,
                   bool has_roots) {
  if constexpr (requires { Options::Create(files); }) {
    Options options = *Options::Create(files);
    if (has_roots) options.set_root_certificate_provider(files);
    return options;
  } else {
    Options options(files);
    options.watch_identity_key_cert_pairs();
    if (has_roots) options.watch_root_certs();
    return options;
  }
}

}  // namespace

absl::Status TlsPort::CheckCredentials(const path& credentials) {
  const path certificate = credentials / layout::kServerCertificate;
  const path key = credentials / layout::kServerKey;
  const path authority = AuthorityIn(credentials);
  KeyPair pair;
  ASSIGN_OR_RETURN(pair.certificate, ReadPem(certificate));
  ASSIGN_OR_RETURN(pair.key, ReadPem(key));
  if (const absl::Status status = CheckKeyPair(pair); !status.ok()) {
    return WithoutTls(
        absl::StrCat(certificate.string(), " or ", key.string(), " ", status.message()));
  }
  ASSIGN_OR_RETURN(const CertificateFacts facts, ReadCertificate(pair.certificate));
  if (facts.expiry < SystemClock().WallNow() + kExpiryWarning) {
    spdlog::warn("{} has expired or will soon; `backseat renew` replaces it", certificate.string());
  }
  if (authority.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string roots, ReadPem(authority));
  const absl::Status status = ReadCertificate(roots).status();
  return status.ok() ? status : WithoutTls(absl::StrCat(authority.string(), " ", status.message()));
}

TlsPort::TlsPort(std::string address, const path& credentials, Gatekeeper& gatekeeper)
    : address_(std::move(address)) {
  const path authority = AuthorityIn(credentials);
  auto options = OptionsFor<grpc::experimental::TlsServerCredentialsOptions>(
      std::make_shared<grpc::experimental::FileWatcherCertificateProvider>(
          (credentials / layout::kServerKey).string(),
          (credentials / layout::kServerCertificate).string(), authority.string(), kReloadSeconds),
      !authority.empty());
  // A caller with a token has no certificate.
  if (!authority.empty())
    options.set_cert_request_type(GRPC_SSL_REQUEST_CLIENT_CERTIFICATE_AND_VERIFY);
  credentials_ = grpc::experimental::TlsServerCredentials(options);
  credentials_->SetAuthMetadataProcessor(std::make_shared<Doorman>(gatekeeper));
}

void TlsPort::AddTo(grpc::ServerBuilder& builder) const {
  builder.AddListeningPort(address_, credentials_);
  // Otherwise a second server would share the port, and get half the connections.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // The streams of a caller whose machine has gone must end.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMilliseconds);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepaliveMilliseconds);
}

absl::Status TlsPort::CannotListen() const {
  return absl::FailedPreconditionError(absl::StrCat(
      "cannot listen on ", address_, "; give an address of this machine, and a port that is free"));
}

}  // namespace backseat
