#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "capture-service/backend.h"
#include "capture-service/macos/screen.h"

// For tests.
namespace backseat::capture {

inline Pixels Filled(const PixelRect& size, uint32_t color) {
  Pixels pixels = Pixels::Allocate(size.width, size.height);
  pixels.Fill(size, color);
  return pixels;
}

inline StreamSample SampleOf(const PixelRect& size, uint32_t color) {
  return {FrameStatus::kComplete,
          Filled(size, color),
          {0, 0, size.width / 2.0, size.height / 2.0},
          2,
          std::nullopt};
}

// Each surface has one color. A stream delivers as it starts and as it is resized, unless `silent`.
class FakeScreen final : public Screen {
 public:
  bool MayRecord() override { return may_record; }
  bool IsLocked() override { return locked; }
  std::vector<window_list::ListedWindow> ShownWindows() override {
    ++lists;
    std::vector<window_list::ListedWindow> shown = windows;
    std::erase_if(shown, [](const auto& window) { return !window.shown; });
    return shown;
  }
  std::vector<window_list::ListedWindow> AllWindows() override { return windows; }
  std::vector<v1::Display> Displays() override { return displays; }

  absl::StatusOr<Shot> Shoot(const Subject& subject) override {
    Note("shoot", subject);
    if (failures.contains(subject.surface.number)) return failures[subject.surface.number];
    return Shot{Filled(subject.size, colors[subject.surface.number]),
                {0, 0, 1.0 * subject.size.width + grown, 1.0 * subject.size.height}};
  }

  // How much wider a shot's source is than was thought.
  int grown = 0;

  absl::StatusOr<std::unique_ptr<Stream>> OpenStream(const Subject& subject,
                                                     StreamObserver& observer) override {
    Note("open", subject);
    if (!open_failure.ok()) return open_failure;
    if (failures.contains(subject.surface.number)) return failures[subject.surface.number];
    return std::make_unique<FakeStream>(*this, subject, observer);
  }

  std::vector<std::string> TakeCalls() { return std::exchange(calls_, {}); }

  bool may_record = true;
  bool locked = false;
  bool silent = false;
  std::vector<window_list::ListedWindow> windows;
  std::vector<v1::Display> displays;
  // These three go by the surface's number.
  std::map<uint64_t, uint32_t> colors;
  std::map<uint64_t, absl::Status> failures;
  std::map<uint64_t, StreamObserver*> streams;
  absl::Status open_failure;
  absl::Status resize_failure;
  std::function<void()> during_capture = [] {};
  int lists = 0;

 private:
  class FakeStream final : public Stream {
   public:
    FakeStream(FakeScreen& screen, Subject subject, StreamObserver& observer)
        : screen_(screen), subject_(std::move(subject)) {
      screen_.streams[subject_.surface.number] = &observer;
      Deliver();
    }
    FakeStream(const FakeStream&) = delete;
    FakeStream& operator=(const FakeStream&) = delete;
    ~FakeStream() override { screen_.streams.erase(subject_.surface.number); }

    absl::Status Resize(const PixelRect& size) override {
      subject_.size = size;
      screen_.Note("resize", subject_);
      if (screen_.resize_failure.ok()) Deliver();
      return screen_.resize_failure;
    }

   private:
    void Deliver() {
      const uint64_t number = subject_.surface.number;
      if (screen_.silent) return;
      screen_.streams[number]->OnSample(SampleOf(subject_.size, screen_.colors[number]));
    }

    FakeScreen& screen_;
    Subject subject_;
  };

  void Note(const char* call, const Subject& subject) {
    calls_.push_back(absl::StrFormat("%s %d %dx%d", call, subject.surface.number,
                                     subject.size.width, subject.size.height));
    for (const uint32_t id : subject.excluded) calls_.back() += absl::StrFormat(" -%d", id);
    during_capture();
  }

  std::vector<std::string> calls_;
};

class ReportLog final : public ChangeListener {
 public:
  void OnPainted(SurfaceId surface, const PixelRect&, const PixelRect& area) override {
    reports_.push_back(absl::StrFormat("painted %d %d,%d %dx%d", surface.number, area.x, area.y,
                                       area.width, area.height));
  }
  void OnGone(SurfaceId surface) override {
    reports_.push_back(absl::StrFormat("gone %d", surface.number));
  }
  void OnLayoutChanged() override { reports_.emplace_back("layout"); }

  std::vector<std::string> Take() { return std::exchange(reports_, {}); }

 private:
  std::vector<std::string> reports_;
};

}  // namespace backseat::capture
