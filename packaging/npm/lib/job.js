// Runs one job on the WebAssembly module, and keeps the thread until it is done.
import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import load from "../wasm/celmill.js";
import { makeHost } from "./host.js";

/** @import { Call, Flags } from "./calls.js" */
/** @import { Done, Job } from "./start.js" */

/**
 * @param {Job} job
 * @param {Call} call
 * @param {Flags} flags
 * @param {WebAssembly.Module} [compiled]
 * @returns {Promise<Done>}
 */
export async function runJob(job, call, flags, compiled) {
  // V8 would spend half of a short run on optimising. These hold for the whole process, so only the command sets them.
  // They come after the imports, since Node.js cannot use its own precompiled modules once a flag has changed.
  if (job.isCommand) setFlagsFromString("--wasm-tiering-budget=100000000 --wasm-lazy-validation --no-opt");
  const code = compiled ?? new WebAssembly.Module(readFileSync(new URL("../wasm/celmill.wasm", import.meta.url)));
  const host = makeHost(job, call, flags);
  const module = await load({
    host,
    instantiateWasm: (imports, done) => done(new WebAssembly.Instance(code, imports)),
    preRun: ({ ENV }) => Object.assign(ENV, process.env),
    // The same words come as an exception.
    printErr: () => {},
  });
  const result = module[job.call](job.argument);
  return { result, stdout: host.printed(1), stderr: host.printed(2), code };
}
