#include <algorithm>
#include <array>
#include <fstream>
#include <iostream>
#include <optional>

#include "absl/strings/str_cat.h"
#include "backseat/v1/desktop.pb.h"
#include "clients/cli/commands/commands.h"
#include "clients/cli/describe.h"
#include "clients/cli/journal/entry_text.h"
#include "clients/cli/journal/journal_flags.h"
#include "clients/cli/journal/run_check.h"
#include "clients/cli/output.h"
#include "clients/cli/values.h"
#include "clients/cpp/connection.h"
#include "common/crypto/digest.h"
#include "common/state/journal/journal_audit.h"
#include "common/state/journal/receipt.h"
#include "google/protobuf/util/json_util.h"
#include "nlohmann/json.hpp"

namespace backseat::cli {
namespace {

struct VerifyFlags {
  std::string file;
  std::string image;
  bool journal = false;
  KeyFlags keys;
  Locations locations;
  bool json = false;
};

// What the signatures in one file vouch for. An action's result holds both.
struct Proof {
  std::optional<v1::ActionStatement> action;
  std::optional<v1::ObservationStatement> observation;
  std::optional<v1::CheckpointStatement> checkpoint;
};

absl::StatusOr<KeyRing> LoadKeys(const VerifyFlags& flags) {
  if (flags.keys.files.empty() && !flags.journal) {
    ASSIGN_OR_RETURN(const std::optional<Settings> remote, flags.locations.Remote());
    if (remote) {
      ASSIGN_OR_RETURN(const Connection server, Connection::Open(*remote));
      return FetchKeys(server, remote->receipt_keys);
    }
  }
  return flags.keys.Load(flags.locations);
}

// Empty unless the JSON has some of this type's fields.
template <typename Message>
Message ReadAs(const std::string& json) {
  google::protobuf::util::JsonParseOptions options;
  options.ignore_unknown_fields = true;
  Message message;
  return JsonStringToMessage(json, &message, options).ok() ? message : Message();
}

absl::StatusOr<Proof> Prove(const std::string& json, const KeyRing& keys) {
  const auto envelope = ReadAs<v1::Receipt>(json);
  const auto observed = ReadAs<v1::ObserveResponse>(json);
  const auto acted = ReadAs<v1::ActResponse>(json);
  // With two forms in one file, the unchecked one would pass for verified.
  const std::array forms = {!envelope.payload().empty(), observed.has_observation(),
                            acted.has_result()};
  if (std::ranges::count(forms, true) != 1) {
    return absl::DataLossError(
        "the file does not hold one receipt; give what --receipt wrote, or what --json printed "
        "for one observation or action");
  }
  Proof proof;
  if (observed.has_observation()) {
    ASSIGN_OR_RETURN(proof.observation, VerifyObservation(observed.observation(), keys));
  } else if (acted.has_result()) {
    ASSIGN_OR_RETURN(proof.action, VerifyResult(acted.result(), keys));
    if (!acted.result().has_observation()) return proof;
    ASSIGN_OR_RETURN(proof.observation,
                     OpenObservationReceipt(acted.result().observation().receipt(), keys));
  } else if (envelope.payload_type() == kCheckpointPayloadType) {
    ASSIGN_OR_RETURN(proof.checkpoint, OpenCheckpointReceipt(envelope, keys));
  } else if (IsActionReceipt(envelope)) {
    ASSIGN_OR_RETURN(proof.action, OpenActionReceipt(envelope, keys));
  } else {
    ASSIGN_OR_RETURN(proof.observation, OpenObservationReceipt(envelope, keys));
  }
  return proof;
}

absl::Status CheckImage(const std::string& path, const Proof& proof) {
  if (!proof.observation) {
    return absl::InvalidArgumentError(
        "the file holds no observation's receipt; for the image after an action, give what "
        "--json printed");
  }
  ASSIGN_OR_RETURN(const std::string image, ReadInput(path));
  if (Sha256Hex(image) == proof.observation->image_sha256()) return absl::OkStatus();
  return absl::DataLossError(path + " is not the image that the receipt names");
}

absl::Status VerifyFile(const VerifyFlags& flags, const KeyRing& keys) {
  // A run may be larger than memory.
  std::ifstream file;
  if (flags.file != "-") file.open(flags.file);
  std::istream& input = flags.file == "-" ? std::cin : file;
  std::string first;
  if (!input || (!std::getline(input, first) && !input.eof()))
    return absl::ErrnoToStatus(errno, "cannot read " + flags.file);
  if (StartsRun(first)) {
    if (!flags.image.empty())
      return absl::InvalidArgumentError("a run has its own images; leave --image out");
    ASSIGN_OR_RETURN(const RunSummary run, VerifyRun(std::move(first), input, keys));
    return Print(flags.json ? ToJsonLine(run) : Describe(run));
  }
  ASSIGN_OR_RETURN(
      const Proof proof,
      Prove(first + "\n" + std::string(std::istreambuf_iterator<char>(input), {}), keys));
  if (!flags.image.empty()) RETURN_IF_ERROR(CheckImage(flags.image, proof));
  if (proof.checkpoint) {
    return Print(flags.json
                     ? ToJsonLine(*proof.checkpoint)
                     : absl::StrCat("verified: ", DescribeCheckpoint(*proof.checkpoint), "\n"));
  }
  if (flags.json)
    return Print(proof.action ? ToJsonLine(*proof.action) : ToJsonLine(*proof.observation));
  std::string text;
  if (proof.action) absl::StrAppend(&text, "verified: ", Describe(*proof.action), "\n");
  if (proof.observation) absl::StrAppend(&text, "verified: ", Describe(*proof.observation), "\n");
  if (!flags.image.empty()) text += "verified: the image\n";
  return Print(text);
}

absl::Status VerifyJournal(const VerifyFlags& flags, const KeyRing& keys) {
  ASSIGN_OR_RETURN(const std::filesystem::path state_dir, flags.locations.StateDir());
  ASSIGN_OR_RETURN(const JournalSummary summary, AuditJournal(state_dir, keys));
  const v1::CheckpointStatement& cut = summary.checkpoint.statement;
  if (!flags.json) {
    if (cut.sequence() != 0) {
      RETURN_IF_ERROR(Print(absl::StrCat("verified: ", DescribeCheckpoint(cut), "\n")));
    }
    return Print(absl::StrCat("verified: a chain of ", summary.actions, " actions, and ",
                              summary.content_checked, " images and trees; ",
                              summary.content_removed, " more were removed\nhead: ", summary.head,
                              "\n"));
  }
  nlohmann::json report = {{"actions", summary.actions},
                           {"contentChecked", summary.content_checked},
                           {"contentRemoved", summary.content_removed},
                           {"head", summary.head}};
  if (cut.sequence() != 0) {
    report["purgedActions"] = cut.sequence();
    report["checkpoint"] = nlohmann::json::parse(ToJsonLine(summary.checkpoint.receipt));
  }
  return Print(report.dump() + "\n");
}

absl::StatusOr<ExitCode> Verify(const VerifyFlags& flags) {
  if (flags.file.empty() && !flags.journal) {
    return absl::InvalidArgumentError("give a receipt's file, or --journal");
  }
  ASSIGN_OR_RETURN(const KeyRing keys, LoadKeys(flags));
  RETURN_IF_ERROR(flags.journal ? VerifyJournal(flags, keys) : VerifyFile(flags, keys));
  return ExitCode::kDone;
}

}  // namespace

void AddVerifyCommand(CommandLine& line) {
  Command command =
      line.Add("Checking", "verify", "Check a receipt, an image, a run or the journal, offline");
  auto& flags = command.Keep<VerifyFlags>();
  const Option file = command.Value(
      "file", "FILE", "What `export` or --receipt wrote, or --json printed; - is standard input",
      Into(ParsePath, &flags.file));
  const Option image =
      command.Value("--image", "FILE", "Also check that this is the receipt's image",
                    Into(ParsePath, &flags.image));
  command
      .Flag("--journal", "Check every receipt in the state directory, their chain and their images",
            [&] { flags.journal = true; })
      .Excludes(file)
      .Excludes(image);
  flags.keys.AddTo(command, "the state directory's");
  flags.locations.AddStateDirFlag(command);
  flags.locations.AddRemoteFlags(command.Section("Keys from a remote server"));
  command.Flag("--json", "Print the signed statement, or the journal's summary",
               [&] { flags.json = true; });
  command.Example("backseat verify receipt.json --image before.png");
  command.Runs([&] { return Verify(flags); });
}

}  // namespace backseat::cli
