// argvet's plugin for OpenCode. `argvet install` writes this file and `argvet uninstall` removes it.
import { spawnSync } from "node:child_process";

const ARGVET = "argvet";

/**
 * @typedef {{decision?: "deny" | "warn", reason?: string}} Answer
 * @typedef {{tool: string, callID: string}} Call
 */

/**
 * @param {string} cwd
 * @param {unknown} args
 * @returns {Answer}
 */
function consult(cwd, args) {
  const input = JSON.stringify({ hook_event_name: "tool.execute.before", cwd, tool_name: "bash", tool_input: args });
  const run = spawnSync(ARGVET, ["hook", "--host", "opencode"], { input, encoding: "utf8", timeout: 10000 });
  if (run.signal) {
    return { decision: "deny", reason: `argvet was ended by ${run.signal} while reading this command.` };
  }
  try {
    if (run.error || run.status !== 0) throw run.error ?? new Error(run.stderr.trim());
    return JSON.parse(run.stdout || "{}");
  } catch (error) {
    return { decision: "warn", reason: `argvet did not check this command (${error}). Run \`argvet doctor\`.` };
  }
}

/** @param {{directory: string}} project */
export const Argvet = async ({ directory }) => {
  /** @type {Map<string, string | undefined>} */
  const warnings = new Map();
  return {
    /** @type {(call: Call, request: {args: unknown}) => Promise<void>} */
    "tool.execute.before": async (call, request) => {
      if (call.tool !== "bash") return;
      const { decision, reason } = consult(directory, request.args);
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
