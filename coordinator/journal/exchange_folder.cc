#include "coordinator/journal/exchange_folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <map>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/base/error_reason.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/crypto/digest.h"
#include "common/os/files.h"
#include "common/state/state_dir.h"
#include "coordinator/ops/field_checks.h"
#include "coordinator/ops/limits.h"

namespace backseat {
namespace {

constexpr const char* kDraftPrefix = ".backseat-part-";
constexpr size_t kLongestFileName = 255;

// A second name for it may be that of a file which apps cannot read.
bool IsPlain(const struct stat& facts) { return S_ISREG(facts.st_mode) && facts.st_nlink == 1; }

std::map<std::string, struct stat> PlainFilesIn(int folder) {
  std::map<std::string, struct stat> files;
  DIR* entries = fdopendir(openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (entries == nullptr) return files;
  while (const dirent* entry =
             readdir(entries)) {  // NOLINT(concurrency-mt-unsafe): its own stream.
    struct stat facts = {};
    if (fstatat(folder, entry->d_name, &facts, AT_SYMLINK_NOFOLLOW) == 0 && IsPlain(facts))
      files[entry->d_name] = facts;
  }
  closedir(entries);
  return files;
}

absl::Status NameTaken(const std::string& name) {
  return WithReason(absl::AlreadyExistsError(absl::StrCat("the exchange folder has a ", Quote(name),
                                                          "; give another name, or replace it")),
                    "FILE_EXISTS");
}

// Reads no more than `bytes`, from the start.
absl::StatusOr<std::string> DigestWhileReading(int file, uint64_t bytes,
                                               const std::function<bool(absl::string_view)>& take) {
  Sha256 digest;
  std::string piece(limits::kPieceBytes, '\0');
  for (uint64_t done = 0; done < bytes;) {
    const ssize_t count = pread(file, piece.data(), std::min<uint64_t>(piece.size(), bytes - done),
                                static_cast<off_t>(done));
    if (count < 0) return absl::ErrnoToStatus(errno, "cannot read the file");
    if (count == 0) break;
    const absl::string_view read(piece.data(), count);
    digest.Add(read);
    if (!take(read)) return absl::CancelledError("the call ended before the file did");
    done += count;
  }
  return digest.Finish();
}

uint64_t SizeOf(int file) {
  struct stat facts = {};
  fstat(file, &facts);
  return facts.st_size;
}

}  // namespace

absl::Status CheckFileName(const std::string& name) {
  RETURN_IF_ERROR(CheckName("name", name, kLongestFileName));
  const auto is_barred = [](char c) { return c == '/' || absl::ascii_iscntrl(c); };
  if (name.front() != '.' && std::ranges::none_of(name, is_barred) && ToValidUtf8(name) == name)
    return absl::OkStatus();
  return Invalid("name",
                 "has a slash, a control character or a dot at its start; give a bare name");
}

ExchangeFolder::ExchangeFolder(const std::filesystem::path& state_dir)
    : path_(state_dir / state_layout::kHome / state_layout::kExchange) {
  const UniqueFd folder(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  for (const auto& [name, facts] : PlainFilesIn(folder.get())) {
    if (name.starts_with(kDraftPrefix)) unlinkat(folder.get(), name.c_str(), 0);
  }
}

absl::StatusOr<UniqueFd> ExchangeFolder::OpenFolder() const {
  RETURN_IF_ERROR(MakePrivateDirectory(path_.parent_path()));
  mkdir(path_.c_str(), 0700);
  UniqueFd folder(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (folder.valid()) return folder;
  return absl::FailedPreconditionError(
      path_.string() +
      " is a link, or no folder that can be read; remove it, or reset the desktop");
}

absl::StatusOr<UniqueFd> ExchangeFolder::OpenFile(const std::string& name) const {
  ASSIGN_OR_RETURN(const UniqueFd folder, OpenFolder());
  UniqueFd file(openat(folder.get(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  struct stat facts = {};
  if (file.valid() && fstat(file.get(), &facts) == 0 && IsPlain(facts)) return file;
  return WithReason(absl::NotFoundError(absl::StrCat("the exchange folder has no plain file ",
                                                     Quote(name), "; `backseat files` lists them")),
                    "FILE_NOT_FOUND");
}

v1::ExchangedFile ExchangeFolder::Describe(const std::string& name, uint64_t bytes) const {
  v1::ExchangedFile file;
  file.set_name(name);
  file.set_path(ToValidUtf8((path_ / name).string()));
  file.set_size_bytes(bytes);
  return file;
}

absl::StatusOr<UniqueFd> ExchangeFolder::Reserve(int folder, const std::string& draft,
                                                 uint64_t bytes) {
  const std::scoped_lock lock(reserving_);
  uint64_t stored = bytes;
  uint64_t coming = bytes;
  for (const auto& [name, facts] : PlainFilesIn(folder)) {
    stored += facts.st_size;
    if (name.starts_with(kDraftPrefix)) coming += facts.st_size;
  }
  struct statvfs disk = {};
  fstatvfs(folder, &disk);
  if (stored > limits::kExchangeBytes ||
      uint64_t{disk.f_bavail} * disk.f_frsize < coming + limits::kBytesLeftForJournal) {
    return WithReason(absl::ResourceExhaustedError(
                          absl::StrCat("the exchange folder would pass ", limits::kExchangeBytes,
                                       " bytes, or fill the journal's disk; delete some files")),
                      "STORAGE_FULL");
  }
  UniqueFd file(openat(folder, draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (file.valid() && ftruncate(file.get(), static_cast<off_t>(bytes)) == 0) return file;
  return absl::ErrnoToStatus(errno, "cannot write in " + path_.string());
}

absl::Status ExchangeFolder::Put(
    const v1::PutFileRequest& head, const Source& source,
    const std::function<absl::Status(const v1::ExchangedFile&, const Publish&)>& commit) {
  ASSIGN_OR_RETURN(const UniqueFd folder, OpenFolder());
  const int in = folder.get();
  const char* name = head.name().c_str();
  struct stat taken = {};
  if (!head.replace() && fstatat(in, name, &taken, AT_SYMLINK_NOFOLLOW) == 0)
    return NameTaken(name);
  const std::string draft = kDraftPrefix + RandomHex(8);
  const absl::Cleanup remove = [&] { unlinkat(in, draft.c_str(), 0); };
  ASSIGN_OR_RETURN(const UniqueFd file, Reserve(in, draft, head.size_bytes()));

  Sha256 digest;
  uint64_t bytes = 0;
  for (std::optional<std::string> piece = head.data(); piece; piece = source()) {
    bytes += piece->size();
    if (bytes > head.size_bytes()) break;
    digest.Add(*piece);
    RETURN_IF_ERROR(WriteAll(file.get(), *piece, path_ / name));
  }
  if (bytes != head.size_bytes()) {
    return Invalid("size_bytes",
                   "is not the length of the data, so nothing was kept; send it again");
  }
  if (!SyncFile(file.get())) return absl::ErrnoToStatus(errno, "cannot store the file");

  v1::ExchangedFile described = Describe(name, bytes);
  described.set_sha256(digest.Finish());
  return commit(described, [&]() -> absl::Status {
    const int failed = head.replace() ? renameat(in, draft.c_str(), in, name)
                                      : linkat(in, draft.c_str(), in, name, 0);
    if (failed != 0)
      return errno == EEXIST ? NameTaken(name)
                             : absl::ErrnoToStatus(errno, "cannot store the file");
    unlinkat(in, draft.c_str(), 0);
    SyncFile(in);
    return absl::OkStatus();
  });
}

absl::Status ExchangeFolder::Fetch(
    const std::string& name, uint64_t most_bytes,
    const std::function<absl::Status(const v1::ExchangedFile&)>& begin,
    const std::function<bool(absl::string_view)>& take) const {
  ASSIGN_OR_RETURN(const UniqueFd file, OpenFile(name));
  const uint64_t bytes = SizeOf(file.get());
  RETURN_IF_ERROR(CheckFileSize(bytes, most_bytes));
  v1::ExchangedFile described = Describe(name, bytes);
  ASSIGN_OR_RETURN(*described.mutable_sha256(),
                   DigestWhileReading(file.get(), bytes, [](absl::string_view) { return true; }));
  RETURN_IF_ERROR(begin(described));
  ASSIGN_OR_RETURN(const std::string sent, DigestWhileReading(file.get(), bytes, take));
  if (sent == described.sha256() && SizeOf(file.get()) == bytes) return absl::OkStatus();
  return WithReason(absl::AbortedError("the file changed while it was sent; wait until its app has "
                                       "written it, and fetch it again"),
                    "FILE_CHANGED");
}

absl::StatusOr<v1::ListFilesResponse> ExchangeFolder::List() const {
  ASSIGN_OR_RETURN(const UniqueFd folder, OpenFolder());
  v1::ListFilesResponse list;
  list.set_folder(ToValidUtf8(path_.string()));
  for (const auto& [name, facts] : PlainFilesIn(folder.get())) {
    if (!CheckFileName(name).ok()) continue;
    v1::ExchangedFile& file = *list.add_files() = Describe(name, facts.st_size);
    file.mutable_modify_time()->set_seconds(std::clamp<int64_t>(facts.st_mtime, 0, UINT32_MAX));
  }
  return list;
}

absl::Status ExchangeFolder::CheckPresent(const std::string& name) const {
  return OpenFile(name).status();
}

absl::Status ExchangeFolder::Remove(const std::string& name) const {
  ASSIGN_OR_RETURN(const UniqueFd folder, OpenFolder());
  if (unlinkat(folder.get(), name.c_str(), 0) == 0) return absl::OkStatus();
  return absl::ErrnoToStatus(errno, "cannot remove " + Quote(name));
}

absl::Status CheckFileSize(uint64_t bytes, uint64_t most_bytes) {
  if (bytes <= most_bytes) return absl::OkStatus();
  return WithReason(absl::ResourceExhaustedError(
                        absl::StrCat("the file has ", bytes, " bytes, and this caller may move ",
                                     most_bytes, "; split it, or raise file_bytes in the policy")),
                    "REQUEST_TOO_LARGE");
}

}  // namespace backseat
