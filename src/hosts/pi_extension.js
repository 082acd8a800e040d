// argvet's plugin for Pi. `argvet install` writes this file and `argvet uninstall` removes it.
import { spawnSync } from "node:child_process";

// A shell command.
const ARGVET = "argvet";
/** @type {{failClosed?: boolean}} */
const OPTIONS = {};

/**
 * `reason` is for the agent and `message` for the person. In a question, `reason` is for the person and
 * `advice` for the agent.
 * @typedef {{decision?: "deny" | "ask" | "warn", reason?: string, message?: string, advice?: string}} Answer
 * @typedef {{notify(text: string, level: string): void, confirm(title: string, text: string): Promise<boolean>}} Ui
 * @typedef {{cwd: string, hasUI: boolean, ui: Ui, sessionManager: {getSessionId(): string}}} Context
 * @typedef {{toolCallId: string, parentToolCallId?: string, toolName: string, input: unknown, content: object[]}} Call
 */

/**
 * @param {string} event
 * @param {Context} context
 * @param {object} [fields]
 * @returns {Answer}
 */
function consult(event, context, fields) {
  const input = JSON.stringify({
    hook_event_name: event,
    session_id: context.sessionManager.getSessionId(),
    cwd: context.cwd,
    ...fields,
  });
  const run = spawnSync("/bin/sh", ["-c", `exec ${ARGVET}`], { input, encoding: "utf8", timeout: 10000 });
  /** @type {Answer} */
  let answer;
  try {
    if (run.error || run.status !== 0) throw run.error ?? new Error(run.signal ?? run.stderr.trim());
    answer = JSON.parse(run.stdout || "{}");
  } catch (error) {
    if (event !== "tool_call") return {};
    const reason = `argvet did not check this call (${error}). Run \`argvet doctor\`.`;
    answer = OPTIONS.failClosed || run.signal ? { decision: "deny", reason } : { reason, message: reason };
  }
  if (answer.message && context.hasUI) context.ui.notify(answer.message, "warning");
  else if (answer.message) console.error(answer.message);
  return answer;
}

/** @param {Call} call */
function fieldsOf(call) {
  return {
    tool_use_id: call.toolCallId,
    parent_tool_use_id: call.parentToolCallId,
    tool_name: call.toolName,
    tool_input: call.input,
  };
}

/** @param {{on(event: string, handler: (event: any, context: Context) => unknown): void}} pi */
export default function (pi) {
  /** @type {Map<string, string>} */
  const warnings = new Map();

  pi.on("tool_call", async (/** @type {Call} */ call, context) => {
    const { decision, reason = "", advice } = consult("tool_call", context, fieldsOf(call));
    if (decision === "deny") return { block: true, reason };
    if (decision === "ask") {
      if (context.hasUI && (await context.ui.confirm("Run this call?", reason))) return;
      return {
        block: true,
        reason: `${context.hasUI ? "The user said no." : "Nobody is there to ask."} ${reason}\n${advice}`,
      };
    }
    if (reason) warnings.set(call.toolCallId, reason);
  });

  pi.on("tool_result", (/** @type {Call & {structuredContent?: unknown}} */ call, context) => {
    const text = [warnings.get(call.toolCallId), consult("tool_result", context, fieldsOf(call)).reason]
      .filter(Boolean)
      .join("\n\n");
    warnings.delete(call.toolCallId);
    if (text) return { content: [...call.content, { type: "text", text }], structuredContent: call.structuredContent };
  });

  pi.on("input", ({ source, text }, context) => {
    if (source !== "extension") consult("input", context, { prompt: text });
  });

  for (const event of ["session_start", "agent_settled", "session_shutdown"]) {
    pi.on(event, (_, context) => void consult(event, context));
  }
}
