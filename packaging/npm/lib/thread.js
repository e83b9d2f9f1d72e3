// The thread that start.js makes for a job.
import { parentPort, workerData } from "node:worker_threads";
import { caller } from "./calls.js";
import { runJob } from "./job.js";

const { job, port, flags, code } = workerData;
parentPort?.postMessage(await runJob(job, caller(port, flags), flags, code));
