// Each job gets an instance of the module. On a thread, it leaves the main one free for signals, sockets and its program.
import { resolve as absolute } from "node:path";
import { MessageChannel, Worker } from "node:worker_threads";
import { answerCalls, makeFlags } from "./calls.js";
import { Services } from "./services.js";

/**
 * @typedef {object} Job
 * @property {string} call a function of the module
 * @property {unknown} argument
 * @property {string} [cwd]
 * @property {boolean} [isCommand] whether it has the process's own streams and signals
 *
 * @typedef {{ result: unknown, stdout: string, stderr: string, code?: WebAssembly.Module }} Done
 */

/**
 * The compiled WebAssembly, which later jobs take over with all that V8 has optimised.
 * @type {WebAssembly.Module | undefined}
 */
let code;

/**
 * Saves the start of a thread. A job that then asks for the event loop starts again on one: `build` learns of a watch
 * from the project file, before it prints or writes anything.
 * @param {Job} job
 */
export async function onMainThread(job) {
  const { runJob } = await import("./job.js");
  const flags = makeFlags();
  const services = new Services(flags);
  const needsThread = new Error();
  /** @type {import("./calls.js").Call} */
  const call = (name, ...args) => {
    if (!["terminalSize", "tryToLock", "unlock"].includes(name)) throw needsThread;
    return Reflect.apply(services[name], services, args);
  };
  try {
    // Emscripten changes the list of arguments.
    return await runJob(structuredClone(job), call, flags);
  } catch (error) {
    if (error !== needsThread) throw error;
    return inThread(job);
  }
}

/**
 * @param {Job} job
 * @param {AbortSignal} [signal]
 * @returns {Promise<Done>}
 */
export async function inThread(job, signal) {
  signal?.throwIfAborted();
  const { port1, port2 } = new MessageChannel();
  const flags = makeFlags();
  const services = new Services(flags);
  answerCalls(port1, flags, services);
  const cwd = job.isCommand ? undefined : absolute(job.cwd ?? "");
  const worker = new Worker(new URL("./thread.js", import.meta.url), {
    workerData: { job: { ...job, cwd }, port: port2, flags, code },
    transferList: [port2],
    // Such as --input-type, which is an error for a file.
    execArgv: [],
    // Otherwise Node.js opens the process's streams, and makes a pipe that other programs share non-blocking.
    stdout: true,
    stderr: true,
  });
  const stop = () => services.stop(() => worker.terminate());
  signal?.addEventListener("abort", stop);
  try {
    /** @type {Done} */
    const done = await new Promise((resolve, reject) => {
      worker.once("message", resolve).once("error", reject);
      worker.once("exit", (status) => resolve({ result: status, stdout: "", stderr: "" }));
    });
    code ??= done.code;
    signal?.throwIfAborted();
    return done;
  } finally {
    signal?.removeEventListener("abort", stop);
    port1.close();
    services.close();
  }
}
