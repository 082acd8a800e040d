// argvet's plugin for OpenCode. `argvet install` writes this file and `argvet uninstall` removes it.
import { spawnSync } from "node:child_process";

// A shell command.
const ARGVET = "argvet";
/** @type {{failClosed?: boolean}} */
const OPTIONS = {};
const TOOLS = ["bash", "shell", "read", "write", "edit", "multiedit", "apply_patch", "patch"];

/**
 * @typedef {{decision?: "deny" | "warn", reason?: string}} Answer
 * @typedef {{tool: string, sessionID: string, callID: string}} Call
 */

/**
 * @param {string} cwd
 * @param {Call} call
 * @param {unknown} args
 * @returns {Answer}
 */
function consult(cwd, call, args) {
  const payload = { hook_event_name: "tool.execute.before", session_id: call.sessionID, cwd, tool_name: call.tool };
  const input = JSON.stringify({ ...payload, tool_input: args });
  const run = spawnSync("/bin/sh", ["-c", `exec ${ARGVET}`], { input, encoding: "utf8", timeout: 10000 });
  if (run.signal) {
    return { decision: "deny", reason: `argvet was ended by ${run.signal} while reading this call.` };
  }
  try {
    if (run.error || run.status !== 0) throw run.error ?? new Error(run.stderr.trim());
    return JSON.parse(run.stdout || "{}");
  } catch (error) {
    const reason = `argvet did not check this call (${error}). Run \`argvet doctor\`.`;
    return { decision: OPTIONS.failClosed ? "deny" : "warn", reason };
  }
}

/** @param {{directory: string}} project */
export const Argvet = async ({ directory }) => {
  /** @type {Map<string, string | undefined>} */
  const warnings = new Map();
  return {
    /** @type {(call: Call, request: {args: unknown}) => Promise<void>} */
    "tool.execute.before": async (call, request) => {
      if (!TOOLS.includes(call.tool)) return;
      const { decision, reason } = consult(directory, call, request.args);
      if (decision === "deny") throw new Error(reason);
      if (decision === "warn") warnings.set(call.callID, reason);
    },
    /** @type {(call: Call, result: {output: string}) => Promise<void>} */
    "tool.execute.after": async (call, result) => {
      const warning = warnings.get(call.callID);
      if (warnings.delete(call.callID)) result.output += `\n\n${warning}`;
    },
  };
};
