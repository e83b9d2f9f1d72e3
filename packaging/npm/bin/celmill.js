#!/usr/bin/env node
import { inThread, onMainThread } from "../lib/start.js";

const args = process.argv.slice(2);
// These read the art, and may then wait for Ctrl-C, which only a free main thread hears.
const start = ["edit", "preview"].includes(args[0]) ? inThread : onMainThread;
try {
  process.exit(/** @type {number} */ ((await start({ call: "callMain", argument: args, isCommand: true })).result));
} catch (error) {
  console.error(`celmill: error: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
