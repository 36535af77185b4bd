// The commands for the exchange folder, and for the home folder around it.

#include <fstream>

#include "absl/strings/str_cat.h"
#include "clients/cli/client_flags.h"
#include "clients/cli/commands/commands.h"
#include "clients/cli/values.h"
#include "common/crypto/digest.h"

namespace backseat::cli {
namespace {

constexpr const char* kFileGroup = "Files";
// Small, as a policy may limit the size of a request.
constexpr size_t kUploadPieceBytes = 60'000;

struct TransferFlags {
  std::string path;
  std::string name;
  bool replace = false;
  ClientFlags client;
};

absl::StatusOr<ExitCode> PutFile(const TransferFlags& flags) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(flags.path, error);
  if (error)
    return absl::InvalidArgumentError(
        absl::StrCat(flags.path, " is no plain file: ", error.message()));
  std::ifstream file(flags.path, std::ios::binary);
  if (!file) return absl::ErrnoToStatus(errno, "cannot read " + flags.path);
  v1::PutFileRequest request;
  ASSIGN_OR_RETURN(
      *request.mutable_name(),
      ParseName(flags.name.empty() ? std::filesystem::path(flags.path).filename().string()
                                   : flags.name));
  request.set_size_bytes(size);
  request.set_replace(flags.replace);
  ASSIGN_OR_RETURN(const Connection server, flags.client.Connect());
  Sha256 digest;
  const auto next = [&] {
    request.Clear();
    std::string& data = *request.mutable_data();
    data.resize(kUploadPieceBytes);
    data.resize(file.read(data.data(), std::ssize(data)).gcount());
    digest.Add(data);
    return !data.empty();
  };
  ASSIGN_OR_RETURN(const auto response, server.Upload<v1::PutFileResponse>(request, next));
  if (response.file().sha256() != digest.Finish())
    return absl::DataLossError("the server has other bytes; put the file again");
  RETURN_IF_ERROR(flags.client.Show(response));
  return ExitCode::kDone;
}

absl::StatusOr<ExitCode> FetchFile(const TransferFlags& flags) {
  const std::filesystem::path path =
      flags.path.empty() ? std::filesystem::path(flags.name).filename().string() : flags.path;
  if (flags.path.empty() && exists(path)) {
    return absl::AlreadyExistsError(path.string() +
                                    " is here already; name the file to write with --output");
  }
  RETURN_IF_ERROR(CheckWritable(path));
  ASSIGN_OR_RETURN(const Connection server, flags.client.Connect());
  v1::FetchFileRequest request;
  request.set_name(flags.name);
  v1::FetchFileResponse head;
  RETURN_IF_ERROR(WriteWhole(path, [&](OutputFile& file) -> absl::Status {
    Sha256 digest;
    RETURN_IF_ERROR(
        server.Stream<v1::FetchFileResponse>(request, [&](const v1::FetchFileResponse& piece) {
          if (piece.has_file()) head = piece;
          digest.Add(piece.data());
          return file.Write(piece.data());
        }));
    return digest.Finish() == head.file().sha256()
               ? absl::OkStatus()
               : absl::DataLossError("other bytes have come; fetch the file again");
  }));
  RETURN_IF_ERROR(flags.client.Show(head));
  return ExitCode::kDone;
}

void AddTransfers(CommandLine& line) {
  Command put = line.Add(kFileGroup, "put-file", "Copy a file into the desktop's exchange folder");
  auto& putting = put.Keep<TransferFlags>();
  put.Value("file", "FILE", "A file on this machine", Into(ParsePath, &putting.path)).Required();
  put.Value("--name", "NAME", "Its name there. Default: the same", Into(ParseName, &putting.name));
  put.Flag("--replace", "Even if that name is taken", [&] { putting.replace = true; });
  putting.client.AddTo(put);
  put.Example("backseat put-file invoice.pdf");
  put.Runs([&] { return PutFile(putting); });

  Command fetch = line.Add(kFileGroup, "fetch-file", "Copy a file out of the exchange folder");
  auto& fetching = fetch.Keep<TransferFlags>();
  fetch.Value("name", "NAME", "From `backseat files`", Into(ParseName, &fetching.name)).Required();
  fetch.Value("-o,--output", "FILE", "Where it goes. Default: its name, here",
              Into(ParsePath, &fetching.path));
  fetching.client.AddTo(fetch);
  fetch.Runs([&] { return FetchFile(fetching); });
}

}  // namespace

void AddFileCommands(CommandLine& line) {
  AddTransfers(line);

  Command list = line.Add(kFileGroup, "files", "List the exchange folder");
  auto& lister = list.Keep<ClientFlags>();
  lister.AddTo(list);
  list.Runs([&] { return lister.CallAndShow<v1::ListFilesResponse>(v1::ListFilesRequest()); });

  Command remove = line.Add(kFileGroup, "delete-file", "Remove a file from the exchange folder");
  auto& request = remove.Keep<v1::DeleteFileRequest>();
  auto& remover = remove.Keep<ClientFlags>();
  remove.Value("name", "NAME", "From `backseat files`", Into(ParseName, request.mutable_name()))
      .Required();
  remover.AddServerFlags(remove);
  remove.Runs([&] { return remover.CallQuietly<v1::DeleteFileResponse>(request); });

  Command reset =
      line.Add(kFileGroup, "reset", "End a private desktop's apps, and empty their home folder");
  auto& resetter = reset.Keep<ClientFlags>();
  resetter.AddServerFlags(reset);
  reset.Runs(
      [&] { return resetter.CallQuietly<v1::ResetDesktopResponse>(v1::ResetDesktopRequest()); });
}

}  // namespace backseat::cli
