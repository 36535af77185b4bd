#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "common/base/clock.h"

namespace backseat::capture {

// Objects that calls share by a key, and that stay between one call and the next. Thread-safe.
template <typename T>
class ExpiringCache {
 public:
  // Makes the object from `arguments` if there is none.
  template <typename... Arguments>
  std::shared_ptr<T> Use(const std::string& key, Instant keep_until, Arguments&&... arguments) {
    const std::scoped_lock lock(mutex_);
    Entry& entry = entries_[key];
    if (!entry.object) entry.object = std::make_shared<T>(std::forward<Arguments>(arguments)...);
    entry.keep_until = std::max(entry.keep_until, keep_until);
    return entry.object;
  }

  void Sweep(Instant now) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(entries_, [&](const auto& each) { return each.second.keep_until < now; });
  }

 private:
  struct Entry {
    std::shared_ptr<T> object;
    Instant keep_until;
  };

  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
};

}  // namespace backseat::capture
