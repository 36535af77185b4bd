#include "wayland-proxy/proxy.h"

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>
#include <sys/mman.h>

#include <ranges>

#include "wayland-proxy/mock_peers.h"

namespace backseat::proxy {
namespace {

using std::chrono::milliseconds;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using wayland::Role;

class ProxyTest : public ::testing::Test, protected MockSession {
 protected:
  v1::Reply Ask(wayland::Channel& service, const std::string& text,
                const SharedFd& file = nullptr) {
    v1::Request request;
    request.set_window(window_);
    EXPECT_TRUE(google::protobuf::TextFormat::MergeFromString(text, &request));
    return Call(service, request, file).value();
  }

  v1::Listing List() { return Ask(capture_, "list {}").listing(); }

  // Of the newest window, at one pixel a unit.
  std::vector<uint32_t> Read(double scale = 1) {
    const v1::Window window = List().windows(0);
    const Box area{0, 0, static_cast<int>(window.bounds().width() * scale),
                   static_cast<int>(window.bounds().height() * scale)};
    const auto memory = wayland::SharedMemory::Create(size_t{4} * area.width * area.height);
    v1::Request request;
    request.set_window(window.id());
    *request.mutable_read()->mutable_bounds() = window.bounds();
    *request.mutable_read()->mutable_area() = area.ToProto();
    request.mutable_read()->set_scale(scale);
    EXPECT_EQ(Call(capture_, request, memory->file()).value().failure(), v1::FAILURE_UNSPECIFIED);
    const auto* first = reinterpret_cast<const uint32_t*>(memory->data());
    std::vector<uint32_t> colours(first, first + (area.width * area.height));
    for (uint32_t& colour : colours) colour &= 0xffffffU;
    return colours;
  }

  void Visit() {
    ASSERT_EQ(Ask(input_, "visit: 'agent'").failure(), v1::FAILURE_UNSPECIFIED);
    Ask(input_, "focus: 'keymap'");
  }

  void Play(const std::string& events) {
    Ask(input_, "begin_burst {}");
    Ask(input_, "play { " + events + " }");
  }

  void PersonEnters(uint32_t serial = 500) {
    compositor->Say(compositor->Newest(wl_keyboard_interface), "enter",
                    {serial, real_surface_, std::string()});
    Settle();
  }

  std::string Failure() {
    Settle();
    return app->Last("wl_display.error").args[2].text;
  }

  wayland::Channel capture_ = Connect(Role::kPixels);
  wayland::Channel input_ = Connect(Role::kEvents);
  const uint32_t surface_ = OpenWindow();
  const uint32_t real_surface_ = compositor->Newest(wl_surface_interface);
  uint64_t window_ = wayland::WindowId(1, 1);
};

TEST_F(ProxyTest, AnUnknownProtocolIsHiddenAndALaterVersionIsCut) {
  app->Forget();
  const uint32_t registry = compositor->Newest(wl_registry_interface);
  compositor->Say(registry, "global", {70, std::string("zwp_linux_dmabuf_v1"), 4});
  compositor->Say(registry, "global", {71, std::string("xdg_wm_base"), 6});
  compositor->Say(registry, "global_remove", {70});
  Settle();
  ASSERT_EQ(app->Count("wl_registry.global"), 1U);
  EXPECT_EQ(app->Last("wl_registry.global").args[2].word, 5U);
  EXPECT_EQ(app->Count("wl_registry.global_remove"), 0U);

  app->Say(app->Newest(wl_registry_interface), "bind",
           {70, std::string("zwp_linux_dmabuf_v1"), 4, 0});
  EXPECT_THAT(Failure(), HasSubstr("not on offer"));
}

TEST_F(ProxyTest, AFrameThatTheCompositorWithholdsIsAnsweredOnceAndAskedForOnce) {
  for (size_t frame = 1; frame <= 3; ++frame) {
    app->Say(surface_, "frame", {0});
    Show(surface_);
    EXPECT_EQ(app->Count("wl_callback.done"), frame - 1);
    clock.Advance(milliseconds(frame == 1 ? 50 : 16));
    Settle();
    EXPECT_EQ(app->Count("wl_callback.done"), frame);
  }
  ASSERT_EQ(compositor->Count("wl_surface.frame"), 1U);
  compositor->Say(compositor->Last("wl_surface.frame").args[0].word, "done", {0});
  Settle();
  EXPECT_EQ(app->Count("wl_callback.done"), 3U);
}

TEST_F(ProxyTest, WithoutAServerACoveredAppRestsAsItWouldWithoutUs) {
  capture_.Close();
  app->Say(surface_, "frame", {0});
  Show(surface_);
  clock.Advance(std::chrono::seconds(1));
  Settle();
  EXPECT_EQ(app->Count("wl_callback.done"), 0U);
}

TEST_F(ProxyTest, AnAppIsNeverToldThatItIsSuspended) {
  constexpr uint32_t kSuspended = 9;
  compositor->Say(compositor->Newest(xdg_toplevel_interface), "configure",
                  {0, 0, ToArray({XDG_TOPLEVEL_STATE_MAXIMIZED, kSuspended})});
  Settle();
  EXPECT_THAT(FromArray(app->Last("xdg_toplevel.configure").args[2].text),
              ElementsAre(XDG_TOPLEVEL_STATE_MAXIMIZED));
}

TEST_F(ProxyTest, AnAppHasEachBufferBackThoughTheCompositorKeepsAll) {
  for (uint32_t colour = 1; colour <= 8; ++colour) {
    pixels()[colour] = colour;
    app->Say(surface_, "damage_buffer", {colour, 0, 1, 1});
    const uint32_t buffer = Show(surface_);
    EXPECT_EQ(app->Last("wl_buffer.release").id, buffer);
    std::vector<uint32_t> row = Read();
    row.resize(colour + 1);
    EXPECT_TRUE(std::ranges::equal(row, std::views::iota(0U, colour + 1)));
  }
  EXPECT_EQ(compositor->Count("wl_shm_pool.create_buffer"), 3U);
}

TEST_F(ProxyTest, APaintRingsOnceAndIsListedWithItsPlace) {
  const SharedFd doorbell = wayland::Share(UniqueFd(eventfd(0, EFD_NONBLOCK)));
  Ask(capture_, "watch {}", doorbell);
  for (const int x : {3, 9}) {
    app->Say(surface_, "damage", {x, 4, 2, 2});
    Show(surface_);
  }
  eventfd_t rings = 0;
  eventfd_read(doorbell->get(), &rings);
  EXPECT_EQ(rings, 1U);
  EXPECT_EQ(Box::From(List().paints().at(window_)), (Box{3, 4, 8, 2}));
  EXPECT_TRUE(List().paints().empty());
}

TEST_F(ProxyTest, EachTransformGivesTheUprightPicture) {
  // A buffer of 3 by 2.
  std::ranges::copy(std::array{1, 2, 3}, pixels());
  std::ranges::copy(std::array{4, 5, 6}, pixels() + kEdge);
  const std::vector<std::vector<uint32_t>> upright = {
      {1, 2, 3, 4, 5, 6}, {4, 1, 5, 2, 6, 3}, {6, 5, 4, 3, 2, 1}, {3, 6, 2, 5, 1, 4},
      {3, 2, 1, 6, 5, 4}, {1, 4, 2, 5, 3, 6}, {4, 5, 6, 1, 2, 3}, {6, 3, 5, 2, 4, 1}};
  for (uint32_t transform = 0; transform < upright.size(); ++transform) {
    app->Say(surface_, "set_buffer_transform", {transform});
    Show(surface_, 3, 2);
    EXPECT_EQ(Read(), upright[transform]) << transform;
  }
}

TEST_F(ProxyTest, AViewportCutsAndScales) {
  std::ranges::copy(std::array{1, 2, 3, 4}, pixels() + kEdge);
  const uint32_t viewport =
      app->Say(app->Newest(wp_viewporter_interface), "get_viewport", {0, surface_});
  const auto fixed = wl_fixed_from_int;
  app->Say(viewport, "set_source", {fixed(1), fixed(1), fixed(3), fixed(3)});
  app->Say(viewport, "set_destination", {2, 2});
  Show(surface_);
  EXPECT_EQ(List().windows(0).scale(), 1.5);
  EXPECT_THAT(Read(1.5), ElementsAre(2, 3, 4, 0, 0, 0, 0, 0, 0));
}

TEST_F(ProxyTest, AClickGoesThroughWhatASubsurfaceLeavesOutOfItsInputRegion) {
  const uint32_t child = NewSurface();
  const uint32_t role =
      app->Say(app->Newest(wl_subcompositor_interface), "get_subsurface", {0, child, surface_});
  app->Say(role, "set_position", {10, 20});
  const uint32_t region = app->Say(app->Newest(wl_compositor_interface), "create_region", {0});
  app->Say(region, "add", {0, 0, 10, 10});
  app->Say(region, "subtract", {0, 0, 5, 10});
  app->Say(child, "set_input_region", {region});
  pixels()[0] = 7;
  Show(child, 10, 10);
  app->Say(surface_, "commit");
  EXPECT_EQ(Read()[(20 * kEdge) + 10], 7U);

  Visit();
  const auto entered = [&](int x) {
    Play(absl::StrCat("events { move { x: ", x, " y: 21 } }"));
    const Args args = app->Last("wl_pointer.enter").args;
    return std::tuple(args[1].word, args[2].fixed(), args[3].fixed());
  };
  EXPECT_EQ(entered(16), std::tuple(child, 6, 1));
  EXPECT_EQ(entered(12), std::tuple(surface_, 12, 21));
  app->Say(role, "place_below", {surface_});
  Settle();
  EXPECT_EQ(entered(16), std::tuple(surface_, 12, 21));
}

TEST_F(ProxyTest, TheCompositorHearsNothingOfTheAgentsInputOrWindowUntilThePersonComes) {
  Visit();
  Play("events { move {} } events { button_down: 272 } events { button_up: 272 }");
  compositor->Forget();
  const uint32_t serial = app->Last("wl_pointer.button").args[0].word;
  app->Say(app->Newest(xdg_toplevel_interface), "move", {app->Newest(wl_seat_interface), serial});
  OpenWindow();
  const uint32_t dialog = app->Say(app->Newest(xdg_wm_dialog_v1_interface), "get_xdg_dialog",
                                   {0, app->Newest(xdg_toplevel_interface)});
  app->Say(dialog, "set_modal");
  EXPECT_TRUE(List().windows(0).withheld() && List().windows(0).modal());
  for (const char* name :
       {"xdg_toplevel.move", "xdg_wm_base.get_xdg_surface", "wl_surface.commit"}) {
    EXPECT_EQ(compositor->Count(name), 0U) << name;
  }

  PersonEnters();
  EXPECT_EQ(compositor->Last("xdg_toplevel.set_title").args[0].text, "Title");
  EXPECT_EQ(compositor->Count("xdg_dialog_v1.set_modal"), 1U);
  EXPECT_EQ(compositor->Count("wl_surface.attach"), 0U);
  compositor->Say(compositor->Newest(xdg_surface_interface), "configure", {77});
  Settle();
  EXPECT_EQ(compositor->Last("xdg_surface.ack_configure").args[0].word, 77U);
  EXPECT_EQ(compositor->Count("wl_surface.attach"), 1U);
}

TEST_F(ProxyTest, ThePersonsSerialsRiseForTheAppAndGoBackAsTheyCame) {
  Visit();
  const uint32_t agents = app->Last("wl_keyboard.enter").args[0].word;
  PersonEnters(/*serial=*/1);
  const uint32_t persons = app->Last("wl_keyboard.enter").args[0].word;
  EXPECT_GT(persons, agents);
  app->Say(app->Newest(xdg_toplevel_interface), "move", {app->Newest(wl_seat_interface), persons});
  Settle();
  EXPECT_EQ(compositor->Last("xdg_toplevel.move").args[1].word, 1U);
}

TEST_F(ProxyTest, AKeyOfThePersonsWaitsForTheBurstAndEndsTheVisit) {
  PersonEnters();
  EXPECT_EQ(Ask(input_, "visit: 'agent'").failure(), v1::FAILURE_PERSON);
  clock.Advance(std::chrono::seconds(1));
  Visit();
  Ask(input_, "begin_burst {}");
  compositor->Say(compositor->Newest(wl_keyboard_interface), "key", {501, 0, 30, 1});
  Settle();
  Ask(input_, "play { events { key_down: 48 } }");

  std::vector<std::pair<uint32_t, uint32_t>> keys;
  for (const auto& key : app->All("wl_keyboard.key"))
    keys.emplace_back(key.args[2].word, key.args[3].word);
  EXPECT_THAT(keys, ElementsAre(std::pair(48, 1), std::pair(48, 0), std::pair(30, 1)));
  EXPECT_EQ(Ask(input_, "list {}").failure(), v1::FAILURE_PERSON);
}

TEST_F(ProxyTest, AKeyThatClosesItsWindowIsNotLeftDown) {
  OpenWindow();
  window_ = wayland::WindowId(1, 2);
  PersonEnters();
  compositor->Say(compositor->Newest(wl_keyboard_interface), "key", {501, 0, 1, 1});
  Settle();
  app->Say(surface_, "destroy");
  clock.Advance(std::chrono::seconds(1));
  Settle();
  EXPECT_EQ(app->Count("wl_keyboard.leave"), 1U);
  Visit();
}

TEST_F(ProxyTest, ALateCopyOfThePersonsIsTheirsAndASecretIsNeverRead) {
  const uint32_t manager = app->Newest(wl_data_device_manager_interface);
  const uint32_t device = app->Say(manager, "get_data_device", {0, app->Newest(wl_seat_interface)});
  PersonEnters();
  const uint32_t serial = app->Last("wl_keyboard.enter").args[0].word;
  clock.Advance(std::chrono::seconds(2));
  Visit();
  const uint32_t source = app->Say(manager, "create_data_source", {0});
  app->Say(source, "offer", {std::string("x-kde-passwordManagerHint")});
  app->Say(device, "set_selection", {source, serial});
  EXPECT_EQ(Ask(input_, "offer { stamp: 1 }").failure(), v1::FAILURE_UNABLE);
  EXPECT_EQ(compositor->Count("wl_data_device.set_selection"), 1U);
  EXPECT_EQ(app->Count("wl_data_source.send"), 0U);

  clock.Advance(std::chrono::seconds(10));
  app->Say(device, "set_selection", {0, serial});
  Settle();
  EXPECT_EQ(compositor->Count("wl_data_device.set_selection"), 2U);
}

TEST_F(ProxyTest, AWindowThatNobodyCanGoToAppearsAnHourAfterTheLastBatch) {
  Visit();
  app->Say(surface_, "destroy");
  OpenWindow();
  wayland::Channel staying = Connect(Role::kEvents);
  input_.Close();
  EXPECT_TRUE(List().windows(0).withheld());
  clock.Advance(std::chrono::hours(1));
  Settle();
  EXPECT_FALSE(List().windows(0).withheld());
}

TEST_F(ProxyTest, ItAppearsTenSecondsAfterTheServerHasGone) {
  Visit();
  app->Say(surface_, "destroy");
  OpenWindow();
  compositor->Forget();
  input_.Close();
  capture_.Close();
  Settle();
  for (const size_t made : {0U, 1U}) {
    clock.Advance(std::chrono::seconds(6));
    Settle();
    EXPECT_EQ(compositor->Count("xdg_surface.get_toplevel"), made);
  }
}

TEST_F(ProxyTest, EachServiceIsRefusedWhatIsTheOthers) {
  EXPECT_EQ(Ask(input_, "read { scale: 1 area { width: 1 height: 1 } }", pool->file()).failure(),
            v1::FAILURE_REFUSED);
  for (const char* request : {"visit: 'agent'", "play {}", "take_copy {}", "close {}"}) {
    EXPECT_EQ(Ask(capture_, request).failure(), v1::FAILURE_REFUSED) << request;
  }
}

TEST_F(ProxyTest, AnAppIsToldToMakeItsDevicesAgainWhenTheCompositorGainsOne) {
  for (const uint32_t real : {0, 1})
    compositor->Say(compositor->Newest(wl_seat_interface), "capabilities", {real});
  Settle();
  std::vector<uint32_t> told;
  for (const auto& event : app->All("wl_seat.capabilities")) told.push_back(event.args[0].word);
  EXPECT_THAT(told, ElementsAre(3, 2, 3));
}

TEST_F(ProxyTest, APoolWhoseFileIsShortEndsOnlyThatConnection) {
  const SharedFd empty = wayland::Share(UniqueFd(memfd_create("empty", 0)));
  app->Say(app->Newest(wl_shm_interface), "create_pool", {0, empty, 4 * kEdge * kEdge});
  Show(surface_);
  EXPECT_THAT(Failure(), HasSubstr("too short"));
  EXPECT_TRUE(List().windows().empty());
}

TEST_F(ProxyTest, SubsurfacesInACircleAreAnError) {
  const uint32_t child = NewSurface();
  app->Say(app->Newest(wl_subcompositor_interface), "get_subsurface", {0, child, surface_});
  app->Say(app->Newest(wl_subcompositor_interface), "get_subsurface", {0, surface_, child});
  EXPECT_THAT(Failure(), HasSubstr("circle"));
}

}  // namespace

}  // namespace backseat::proxy
