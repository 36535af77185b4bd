/**
 * Verifies a receipt with Sigstore's libraries, and with none of our code.
 *
 * Usage: sigstore.js KEY.pem RECEIPT.json. Prints the payload, or fails.
 */

import { createPublicKey } from "node:crypto";
import { readFileSync } from "node:fs";
import { argv } from "node:process";

import { BUNDLE_V03_MEDIA_TYPE, bundleFromJSON } from "@sigstore/bundle";
import { toSignedEntity, Verifier } from "@sigstore/verify";

const [key = "", receipt = ""] = argv.slice(2).map((path) => readFileSync(path, "utf8"));
const bundle = bundleFromJSON({
  mediaType: BUNDLE_V03_MEDIA_TYPE,
  verificationMaterial: { publicKey: { hint: "desktop" } },
  dsseEnvelope: JSON.parse(receipt) as unknown,
});
const trusted = {
  publicKey: () => ({ publicKey: createPublicKey(key), validFor: () => true }),
  certificateAuthorities: [],
  timestampAuthorities: [],
  tlogs: [],
  ctlogs: [],
};
// A receipt is in no public log.
new Verifier(trusted, { tlogThreshold: 0, timestampThreshold: 0 }).verify(toSignedEntity(bundle));
if (bundle.content.$case === "dsseEnvelope")
  console.log(String(bundle.content.dsseEnvelope.payload));
