#include <gtest/gtest.h>

#include "common/state/access/policy.h"
#include "coordinator/access/permissions.h"
#include "coordinator/windows/app_list.h"

namespace backseat {
namespace {

using Ids = std::vector<uint64_t>;

Rights RightsBy(const std::string& lines, Origin origin = Origin::kRemote) {
  const auto policy =
      Policy::Parse("version = 1\n[callers.a]\nscopes = ['act', 'foreground']\n" + lines, "p");
  EXPECT_TRUE(policy.ok()) << policy.status();
  return policy.ok() ? *policy->For("a", origin) : Rights();
}

// As the other services get it.
AppFilter AppsBy(const std::string& lines, Origin origin = Origin::kRemote) {
  return AppFilter::From(RightsBy(lines, origin).apps.ToProto());
}

class ReachTest : public testing::Test {
 protected:
  // Ids count from 1.
  ipc::v1::WindowFacts& Add(int32_t pid, const char* app, const char* executable = "") {
    ipc::v1::WindowFacts& facts = *desktop_.add_windows();
    facts.set_on_screen(true);
    v1::Window& window = *facts.mutable_window();
    window.set_id(desktop_.windows_size());
    window.set_pid(pid);
    window.set_process_generation(7);
    window.set_app(app);
    window.set_executable(executable);
    window.mutable_bounds()->set_width(300);
    return facts;
  }

  Ids Allowed(const std::string& lines) const {
    Ids ids;
    for (const WindowFacts& judged : FilterWindows(desktop_, AppsBy(lines)).windows) {
      ids.push_back(judged.window().id());
    }
    return ids;
  }

  ipc::v1::DesktopFacts desktop_;
};

TEST_F(ReachTest, SecretKeepersAreKnownByNameOrExecutableAndOnlyLocalCallersReachThem) {
  const std::vector<AppIdentity> keepers = {
      {{"KeePassXC"}, "keepassxc"},
      {{"KeePass2"}, "/usr/bin/mono-sgen"},
      {{"Bitwarden"}, "/usr/lib/electron/electron"},
      {{"1Password"}, ""},
      {{"Gcr-prompter"}, ""},
      {{"SshAskpass"}, ""},
      {{"FLTK"}, "/usr/bin/pinentry-fltk"},
      {{}, "/usr/bin/seahorse"},
      {{}, "/usr/bin/kwalletd5"},
      {{}, "/usr/bin/lxqt-policykit-agent"},
      {{}, "/usr/libexec/polkit-mate-authentication-agent-1"},
      {{"Passwörter"}, "/System/Applications/Passwords.app/Contents/MacOS/Passwords"},
      {{"SecurityAgent"}, ""}};
  for (const AppIdentity& keeper : keepers) {
    SCOPED_TRACE(testing::PrintToString(keeper.names) + keeper.executable);
    EXPECT_FALSE(AppsBy("").Allows(keeper));
    EXPECT_FALSE(Policy().For("any", Origin::kMcp)->apps.Allows(keeper));
    EXPECT_TRUE(Policy().ForLocal("any")->apps.Allows(keeper));
    EXPECT_TRUE(AppsBy("allow_password_apps = true").Allows(keeper));
    EXPECT_FALSE(AppsBy("allow_password_apps = false", Origin::kLocal).Allows(keeper));
  }
  EXPECT_TRUE(AppsBy("").Allows(AppIdentity{{"Mousepad"}, "/home/me/keepass/mousepad"}));
}

TEST_F(ReachTest, ASecretKeeperIsAllowedByItsNameAndByNoPatternThatHappensToMatch) {
  Add(10, "KeePassXC", "/usr/bin/keepassxc");
  Add(20, "Pinentry-gtk-2", "/usr/bin/pinentry-gtk-2");
  EXPECT_EQ(Allowed("allow_apps = ['*', '**', 'k*', '*-gtk-*']"), Ids{});
  EXPECT_EQ(Allowed("allow_executables = ['*', '/usr/bin/*']"), Ids{});
  EXPECT_EQ(Allowed("allow_apps = ['*', 'keepassxc']"), Ids{1});
  EXPECT_EQ(Allowed("allow_apps = ['pinentry*']"), Ids{2});
  EXPECT_EQ(Allowed("allow_executables = ['/usr/bin/keepassxc']"), Ids{1});
  EXPECT_EQ(Allowed("allow_apps = ['KeePassXC']\ndeny_apps = ['k*']"), Ids{});
}

TEST_F(ReachTest, AProcessIsDeniedByAnyOfItsWindowsButAllowedOnlyWindowByWindow) {
  Add(10, "Vault").set_on_screen(false);
  Add(10, "Toplevel");
  Add(20, "Chooser").mutable_window()->set_owner_id(2);
  Add(30, "Toplevel");
  Add(0, "Vault");
  Add(0, "Afar");
  EXPECT_EQ(Allowed("deny_apps = ['vault']"), (Ids{4, 6}));
  EXPECT_EQ(Allowed("allow_apps = ['vault']"), (Ids{1, 5}));
  EXPECT_EQ(Allowed("allow_apps = ['toplevel']\ndeny_apps = ['vault']"), Ids{4});
}

TEST_F(ReachTest, AStoredWindowIsJudgedByAllThatItsProcessWentBy) {
  Add(10, "Toplevel", "/usr/bin/wish");
  Add(10, "Vault").set_on_screen(false);
  const v1::Window stored = FilterWindows(desktop_).windows.at(0).window();
  const auto may_see = [&](const char* line) {
    return Caller("a", RightsBy(line)).MaySee(stored, "b");
  };
  EXPECT_TRUE(may_see("deny_apps = ['Other']"));
  EXPECT_FALSE(may_see("deny_apps = ['Vault']"));
  EXPECT_FALSE(may_see("deny_executables = ['wish']"));
  EXPECT_FALSE(may_see("allow_apps = ['Vault']"));
}

TEST_F(ReachTest, AnExecutableIsNamedByItsFileOrItsPath) {
  Add(10, "One", "/opt/bank/teller");
  Add(20, "Two", "/usr/bin/teller");
  Add(30, "Hides its path", "teller");
  Add(40, "Unknown");
  EXPECT_EQ(Allowed("deny_executables = ['tell*']"), Ids{4});
  EXPECT_EQ(Allowed("deny_executables = ['/opt/bank/teller']"), (Ids{2, 4}));
  EXPECT_EQ(Allowed("allow_executables = ['/opt/*']"), Ids{1});
  EXPECT_EQ(Allowed("allow_executables = ['teller']\ndeny_apps = ['two']"), (Ids{1, 3}));
  EXPECT_EQ(Allowed("allow_executables = ['/usr/*']\nallow_apps = ['unknown']"), (Ids{2, 4}));
}

TEST_F(ReachTest, TheWholeScreenAndItsPanelsAreInReachWhileNoSecretKeeperShows) {
  Add(10, "Panel").set_layer(WindowFacts::LAYER_POPUP);
  Add(20, "KeePassXC").set_on_screen(false);
  Add(20, "Icon").mutable_window()->mutable_bounds()->set_width(24);
  EXPECT_TRUE(AppsBy("").AllowsWholeScreen(desktop_));
  EXPECT_EQ(Allowed(""), Ids{1});
  EXPECT_FALSE(AppsBy("deny_executables = ['x']").AllowsWholeScreen(desktop_));
  Add(20, "").set_layer(WindowFacts::LAYER_POPUP);
  EXPECT_FALSE(AppsBy("").AllowsWholeScreen(desktop_));
  EXPECT_EQ(Allowed(""), Ids{});
  EXPECT_TRUE(AppsBy("allow_apps = ['*', 'KeePassXC']").AllowsWholeScreen(desktop_));
}

TEST_F(ReachTest, ADisplaysLeaseThatWasTakenWithWiderRightsIsRefused) {
  const Caller mcp("a", RightsBy("", Origin::kMcp));
  ipc::v1::Target display;
  display.mutable_display();
  EXPECT_TRUE(WhyDenied(mcp, display).has_value());
  *display.mutable_apps() = mcp.apps().ToProto();
  EXPECT_FALSE(WhyDenied(mcp, display).has_value());
}

TEST_F(ReachTest, StoredPicturesOfADisplayAreForTheirOwnCallerAndThoseWithTheSameReach) {
  const Caller plain("a", RightsBy(""));
  EXPECT_TRUE(plain.MaySeeDisplay("a"));
  EXPECT_FALSE(plain.MaySeeDisplay("b"));
  EXPECT_TRUE(plain.MaySeeDisplay("b", plain.apps()));
  const Caller listed("a", RightsBy("deny_apps = ['Vault']"));
  const AppFilter list_alone{{"*"}, {"Vault"}};
  EXPECT_FALSE(listed.MaySeeDisplay("a"));
  EXPECT_TRUE(listed.MaySeeDisplay("a", list_alone));
  EXPECT_FALSE(listed.MaySeeDisplay("b", list_alone));
}

TEST_F(ReachTest, ALaunchMakesOnlyANewProcessTheCallersToKill) {
  Add(10, "Editor").set_on_screen(false);
  v1::ActionResult result;
  for (const int32_t pid : {10, 20}) {
    v1::App& app = *result.add_steps()->mutable_app();
    app.set_pid(pid);
    app.set_process_generation(7);
  }
  LaunchedApps launched;
  launched.Note("a", FilterWindows(desktop_), result);
  const Caller caller = Caller("a", RightsBy("")).HavingLaunched(launched.Of("a"));
  EXPECT_TRUE(caller.MayForceQuit({20, 7}));
  EXPECT_FALSE(caller.MayForceQuit({20, 8}));
  EXPECT_FALSE(caller.MayForceQuit({10, 7}));
  EXPECT_TRUE(launched.Of("b").empty());
}

TEST_F(ReachTest, OnlyRemoteCallersHaveRatesByDefaultAndAPolicyRaisesOrLiftsEach) {
  EXPECT_EQ(RightsBy("", Origin::kMcp).limits.actions_per_minute, 0U);
  EXPECT_EQ(RightsBy("limits.reply_bytes = 9000").limits.actions_per_minute, 3000U);
  const CallerLimits limits =
      RightsBy("limits = {calls_per_minute = 'unlimited', actions_per_minute = 9000}").limits;
  EXPECT_EQ(limits.calls_per_minute, 0U);
  EXPECT_EQ(limits.actions_per_minute, 9000U);
  EXPECT_EQ(limits.concurrent_calls, 64U);
}

}  // namespace
}  // namespace backseat
