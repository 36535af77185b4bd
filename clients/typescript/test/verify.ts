/**
 * Verifies stored answers of Act, and prints the request id of each.
 *
 * Usage: verify.js KEYS_FOLDER ANSWER.json...
 */

import { readdirSync, readFileSync } from "node:fs";
import { argv } from "node:process";

import { fromJsonString } from "@bufbuild/protobuf";
import { pb, Verifier } from "backseat-desktop";

const [folder = "", ...answers] = argv.slice(2);
const names = readdirSync(folder).filter((name) => name.endsWith(".pub"));
const verifier = new Verifier(names.map((name) => readFileSync(`${folder}/${name}`, "utf8")));
for (const file of answers) {
  const { result } = fromJsonString(pb.ActResponseSchema, readFileSync(file, "utf8"));
  console.log(result && verifier.result(result).requestId);
}
