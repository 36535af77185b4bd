/** Every message and enum of the API: `pb.Observation`, `pb.Outcome.COMPLETED`. */

export * from "./generated/backseat/v1/action_pb.js";
export * from "./generated/backseat/v1/app_pb.js";
export * from "./generated/backseat/v1/ask_pb.js";
export * from "./generated/backseat/v1/desktop_pb.js";
export * from "./generated/backseat/v1/element_pb.js";
export * from "./generated/backseat/v1/event_pb.js";
export * from "./generated/backseat/v1/file_pb.js";
export * from "./generated/backseat/v1/geometry_pb.js";
export * from "./generated/backseat/v1/journal_pb.js";
export * from "./generated/backseat/v1/observation_pb.js";
export * from "./generated/backseat/v1/receipt_pb.js";
export * from "./generated/backseat/v1/recording_pb.js";
export * from "./generated/backseat/v1/result_pb.js";
export * from "./generated/backseat/v1/secret_pb.js";
export * from "./generated/backseat/v1/session_pb.js";
export * from "./generated/backseat/v1/statement_pb.js";
export * from "./generated/backseat/v1/stop_pb.js";
export * from "./generated/backseat/v1/stream_pb.js";
export * from "./generated/backseat/v1/takeover_pb.js";
export * from "./generated/backseat/v1/wait_pb.js";
export * from "./generated/backseat/v1/window_pb.js";
