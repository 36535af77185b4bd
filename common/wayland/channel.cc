#include "common/wayland/channel.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <array>
#include <cstring>

#include "common/base/status_macros.h"
#include "common/os/unix_listener.h"

namespace backseat::wayland {
namespace {

// libwayland takes no more files at once.
constexpr size_t kFilesPerChunk = 28;
constexpr size_t kChunkBytes = 16384;
constexpr size_t kMostFilesWaiting = 1024;
// Linux sends no more at once.
constexpr size_t kFilesPerRead = 253;

struct Address {
  UniqueFd socket;
  sockaddr_un name{.sun_family = AF_UNIX};

  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&name); }
};

absl::StatusOr<Address> AddressOf(const std::filesystem::path& path) {
  RETURN_IF_ERROR(CheckSocketPath(path));
  Address address{UniqueFd(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0))};
  path.string().copy(address.name.sun_path, sizeof(address.name.sun_path) - 1);
  return address;
}

}  // namespace

void Channel::Close() {
  socket_ = UniqueFd();
  output_.clear();
  queued_ = 0;
}

bool Channel::Receive() {
  if (closed()) return false;
  input_.erase(0, std::exchange(consumed_, 0));
  if (input_.empty() && input_.capacity() > 16 * kChunkBytes) input_.shrink_to_fit();
  std::array<char, 4 * kChunkBytes> bytes;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(kFilesPerRead * sizeof(int))> control;
  iovec into{bytes.data(), bytes.size()};
  msghdr header{.msg_iov = &into,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = control.size()};
  const ssize_t count = recvmsg(fd(), &header, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
  if (count <= 0) {
    if (count == 0 || (errno != EAGAIN && errno != EINTR)) Close();
    return false;
  }
  input_.append(bytes.data(), count);
  for (cmsghdr* part = CMSG_FIRSTHDR(&header); part != nullptr; part = CMSG_NXTHDR(&header, part)) {
    if (part->cmsg_level != SOL_SOCKET || part->cmsg_type != SCM_RIGHTS) continue;
    std::vector<int> numbers((part->cmsg_len - CMSG_LEN(0)) / sizeof(int));
    std::memcpy(numbers.data(), CMSG_DATA(part), numbers.size() * sizeof(int));
    for (const int number : numbers) files_in_.push_back(Share(UniqueFd(number)));
  }
  if ((header.msg_flags & MSG_CTRUNC) != 0 || files_in_.size() > kMostFilesWaiting) Close();
  return !closed();
}

SharedFd Channel::TakeFd() {
  if (files_in_.empty()) return nullptr;
  SharedFd file = std::move(files_in_.front());
  files_in_.pop_front();
  return file;
}

void Channel::Queue(std::string_view bytes, std::vector<SharedFd> files) {
  if (closed()) return;
  if (output_.empty() || output_.back().bytes.size() >= kChunkBytes ||
      output_.back().files.size() + files.size() > kFilesPerChunk) {
    Flush();
    output_.emplace_back();
  }
  output_.back().bytes += bytes;
  queued_ += bytes.size();
  files_queued_ += files.size();
  std::ranges::move(files, std::back_inserter(output_.back().files));
  if (closed() || queued_ > most_queued_ || files_queued_ > kMostFilesWaiting) Close();
}

void Channel::Flush() {
  while (!output_.empty()) {
    Chunk& chunk = output_.front();
    iovec from{chunk.bytes.data() + chunk.sent, chunk.bytes.size() - chunk.sent};
    msghdr header{.msg_iov = &from, .msg_iovlen = 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(kFilesPerChunk * sizeof(int))> control{};
    if (!chunk.files.empty()) {
      std::vector<int> numbers(chunk.files.size());
      std::ranges::transform(chunk.files, numbers.begin(), &UniqueFd::get);
      header.msg_control = control.data();
      header.msg_controllen = CMSG_SPACE(numbers.size() * sizeof(int));
      cmsghdr* part = CMSG_FIRSTHDR(&header);
      part->cmsg_level = SOL_SOCKET;
      part->cmsg_type = SCM_RIGHTS;
      part->cmsg_len = CMSG_LEN(numbers.size() * sizeof(int));
      std::memcpy(CMSG_DATA(part), numbers.data(), numbers.size() * sizeof(int));
    }
    const ssize_t count = sendmsg(fd(), &header, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count < 0) {
      if (errno == EAGAIN || errno == EINTR) return;
      // The peer reads no more, but its last words are yet to be received.
      if (errno != EPIPE && errno != ECONNRESET) Close();
      output_.clear();
      queued_ = files_queued_ = 0;
      return;
    }
    files_queued_ -= std::exchange(chunk.files, {}).size();
    queued_ -= count;
    chunk.sent += count;
    if (chunk.sent == chunk.bytes.size()) output_.pop_front();
  }
}

void Channel::Send(const google::protobuf::MessageLite& message, const SharedFd& file) {
  const auto length = static_cast<uint32_t>(message.ByteSizeLong());
  std::string bytes(reinterpret_cast<const char*>(&length), sizeof(length));
  bytes += message.SerializeAsString();
  Queue(bytes, file ? std::vector{file} : std::vector<SharedFd>());
  Flush();
}

bool Channel::Take(google::protobuf::MessageLite& message) {
  uint32_t length = 0;
  if (input().size() < sizeof(length)) return false;
  std::memcpy(&length, input().data(), sizeof(length));
  const std::string_view rest = input().substr(sizeof(length));
  if (length <= kLargestMessage && rest.size() < length) return false;
  if (length > kLargestMessage || !message.ParseFromArray(rest.data(), static_cast<int>(length))) {
    Close();
    return false;
  }
  Consume(sizeof(length) + length);
  return true;
}

absl::StatusOr<UniqueFd> ConnectTo(const std::filesystem::path& socket) {
  ASSIGN_OR_RETURN(Address address, AddressOf(socket));
  if (connect(address.socket.get(), address.get(), sizeof(address.name)) == 0) {
    return std::move(address.socket);
  }
  const int error = errno == ECONNREFUSED ? ENOENT : errno;
  return absl::ErrnoToStatus(error, "cannot connect to " + socket.string());
}

absl::StatusOr<UniqueFd> ListenAt(const std::filesystem::path& socket) {
  const std::string draft = socket.string() + "~";
  ASSIGN_OR_RETURN(Address address, AddressOf(draft));
  unlink(draft.c_str());
  const int fd = address.socket.get();
  if (fchmod(fd, 0600) != 0 || bind(fd, address.get(), sizeof(address.name)) != 0 ||
      listen(fd, SOMAXCONN) != 0 || rename(draft.c_str(), socket.c_str()) != 0) {
    return absl::ErrnoToStatus(errno, "cannot listen at " + socket.string());
  }
  return std::move(address.socket);
}

int32_t PeerOf(int socket) {
  ucred peer{};
  socklen_t size = sizeof(peer);
  return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 ? peer.pid : 0;
}

}  // namespace backseat::wayland
