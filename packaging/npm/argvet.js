#!/usr/bin/env node
// Runs the native program from the package that npm chose for this platform.
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";

const name = `argvet-${process.platform}-${process.arch}`;

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(`argvet: ${message}`);
  process.exit(2);
}

function nativeProgram() {
  try {
    return createRequire(import.meta.url).resolve(`${name}/bin/argvet`);
  } catch {
    return fail(`the package ${name} is not installed. There is one for Linux and macOS, on x64 and arm64.`);
  }
}

const { error, signal, status } = spawnSync(nativeProgram(), process.argv.slice(2), { stdio: "inherit" });
if (error) fail(error.message);
if (signal) process.kill(process.pid, signal);
process.exit(status ?? 2);
