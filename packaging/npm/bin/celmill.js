#!/usr/bin/env node
import { inThread } from "../lib/start.js";

try {
  const job = { call: "callMain", argument: process.argv.slice(2), isCommand: true };
  process.exitCode = /** @type {number} */ ((await inThread(job)).result);
} catch (error) {
  console.error(`celmill: error: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
