#pragma once

#include <absl/status/statusor.h>
#include <google/protobuf/message_lite.h>

#include <deque>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/os/unique_fd.h"

namespace backseat::wayland {

using SharedFd = std::shared_ptr<const UniqueFd>;

inline SharedFd Share(UniqueFd fd) { return std::make_shared<const UniqueFd>(std::move(fd)); }

// Bytes and files over a unix socket. It never blocks: what the peer does not take yet is queued.
// It closes at any error, and when the peer lets too much pile up.
class Channel {
 public:
  // `most_queued` counts bytes.
  Channel(UniqueFd socket, size_t most_queued)
      : socket_(std::move(socket)), most_queued_(most_queued) {}

  int fd() const { return socket_.get(); }
  bool closed() const { return !socket_.valid(); }
  void Close();

  // Reads once. False if nothing came.
  bool Receive();
  std::string_view input() const { return std::string_view(input_).substr(consumed_); }
  void Consume(size_t bytes) { consumed_ += bytes; }
  // The oldest file that has come. Null if there is none.
  SharedFd TakeFd();

  void Queue(std::string_view bytes, std::vector<SharedFd> files = {});
  void Flush();
  size_t queued() const { return queued_; }

  // The same for messages of proxy.proto, each behind its length. Take is false until all of one
  // has come.
  void Send(const google::protobuf::MessageLite& message, const SharedFd& file = nullptr);
  bool Take(google::protobuf::MessageLite& message);

 private:
  struct Chunk {
    std::string bytes;
    std::vector<SharedFd> files;
    size_t sent = 0;
  };

  UniqueFd socket_;
  size_t most_queued_;
  std::string input_;
  size_t consumed_ = 0;
  std::deque<SharedFd> files_in_;
  std::deque<Chunk> output_;
  size_t queued_ = 0;
  size_t files_queued_ = 0;
};

// Of proxy.proto. It has room for the largest copy.
inline constexpr size_t kLargestMessage = size_t{72} << 20U;

// Neither blocks, and nor do the sockets. NOT_FOUND if nobody listens there.
absl::StatusOr<UniqueFd> ConnectTo(const std::filesystem::path& socket);
// The socket has mode 0600, and appears only once it listens.
absl::StatusOr<UniqueFd> ListenAt(const std::filesystem::path& socket);

// 0 if it cannot be told.
int32_t PeerOf(int socket);

}  // namespace backseat::wayland
