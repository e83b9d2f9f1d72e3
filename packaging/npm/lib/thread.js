// Runs one job on the WebAssembly module.
import { parentPort, workerData } from "node:worker_threads";
import load from "../wasm/celmill.js";
import { caller } from "./calls.js";
import { makeHost } from "./host.js";

/** @type {{ job: import("./start.js").Job, port: import("node:worker_threads").MessagePort, flags: import("./calls.js").Flags }} */
const { job, port, flags } = workerData;
const host = makeHost(job, caller(port, flags), flags);
const module = await load({
  host,
  preRun: ({ ENV }) => Object.assign(ENV, process.env),
  // The same words come as an exception.
  printErr: () => {},
});
const result = module[job.call](job.argument);
parentPort?.postMessage({ result, stdout: host.printed(1), stderr: host.printed(2) });
