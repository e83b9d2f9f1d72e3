// Each job gets a thread and a module of its own. The main thread stays free for signals, sockets and its program.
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
 * @typedef {{ result: unknown, stdout: string, stderr: string }} Done
 */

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
  const worker = new Worker(new URL("./thread.js", import.meta.url), {
    workerData: { job: { ...job, cwd: job.isCommand ? undefined : absolute(job.cwd ?? "") }, port: port2, flags },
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
    signal?.throwIfAborted();
    return done;
  } finally {
    signal?.removeEventListener("abort", stop);
    port1.close();
    services.close();
  }
}
