// argvet's plugin for OpenCode 1 and 2. `argvet install` writes this file and `argvet uninstall` removes it.
import { spawnSync } from "node:child_process";

// A shell command.
const ARGVET = "argvet";
/** @type {{failClosed?: boolean}} */
const OPTIONS = {};

/**
 * @typedef {{decision?: "deny" | "warn", reason?: string}} Answer
 * @typedef {{session_id: string, agent_id?: string}} Author
 */

/**
 * @param {object} payload
 * @returns {Answer & {failed?: boolean}}
 */
function consult(payload) {
  const input = JSON.stringify(payload);
  const run = spawnSync("/bin/sh", ["-c", `exec ${ARGVET}`], { input, encoding: "utf8", timeout: 10000 });
  if (run.signal) {
    return { decision: "deny", reason: `argvet was ended by ${run.signal} while reading this call.`, failed: true };
  }
  try {
    if (run.error || run.status !== 0) throw run.error ?? new Error(run.stderr.trim());
    return JSON.parse(run.stdout || "{}");
  } catch (error) {
    const reason = `argvet did not check this call (${error}). Run \`argvet doctor\`.`;
    return { decision: OPTIONS.failClosed ? "deny" : "warn", reason, failed: true };
  }
}

/** Tells argvet what happens in one folder, in the same terms for both versions. */
class Reporter {
  /** @type {Map<string, Author>} */
  authors = new Map();
  /** @type {Map<string, {call: object, warning?: string}>} */
  running = new Map();

  /**
   * @param {string} cwd
   * @param {(session: string) => Promise<string | undefined>} parentOf
   */
  constructor(cwd, parentOf) {
    this.cwd = cwd;
    this.parentOf = parentOf;
    // This tells `argvet doctor` that the plugin loads.
    consult({ hook_event_name: "plugin.loaded", cwd });
  }

  /**
   * A subagent has a session of its own.
   * @param {string} session
   * @returns {Promise<Author>}
   */
  async authorOf(session) {
    let author = this.authors.get(session);
    if (author) return author;
    const parent = await this.parentOf(session).catch(() => undefined);
    author = parent ? { ...(await this.authorOf(parent)), agent_id: session } : { session_id: session };
    this.authors.set(session, author);
    return author;
  }

  /** @type {(session: string, prompt: string) => Promise<void>} */
  async prompt(session, prompt) {
    consult({ hook_event_name: "chat.message", ...(await this.authorOf(session)), cwd: this.cwd, prompt });
  }

  /**
   * Throws a refusal.
   * @type {(session: string, id: string, tool: string, input: unknown) => Promise<void>}
   */
  async before(session, id, tool, input) {
    const call = {
      ...(await this.authorOf(session)),
      cwd: this.cwd,
      tool_use_id: id,
      tool_name: tool,
      tool_input: input,
    };
    const { decision, reason } = consult({ hook_event_name: "tool.execute.before", ...call });
    if (decision === "deny") throw new Error(reason);
    this.running.set(`${session} ${id}`, { call, warning: reason });
  }

  /**
   * Returns the text to add to the tool's output.
   * @type {(session: string, id: string, event: string, inBackground?: boolean) => string}
   */
  after(session, id, event, inBackground) {
    const started = this.running.get(`${session} ${id}`);
    if (!started) return "";
    this.running.delete(`${session} ${id}`);
    const { reason, failed } = consult({ hook_event_name: event, tool_response: { inBackground }, ...started.call });
    return [started.warning, !failed && reason].filter(Boolean).join("\n\n");
  }

  /** @param {string} session */
  idle(session) {
    const author = this.authors.get(session);
    if (author) consult({ hook_event_name: "session.idle", ...author, cwd: this.cwd });
  }
}

/**
 * OpenCode 1.
 * @typedef {{tool: string, sessionID: string, callID: string}} Call
 * @param {{directory: string, client: any}} project
 */
export const Argvet = async ({ directory, client }) => {
  const reporter = new Reporter(directory, async (id) => (await client.session.get({ path: { id } })).data.parentID);
  return {
    /** @type {(input: {sessionID: string}, message: {parts: {text?: string, synthetic?: boolean}[]}) => Promise<void>} */
    "chat.message": async ({ sessionID }, { parts }) => {
      const typed = parts.filter((part) => !part.synthetic);
      if (typed.length > 0) await reporter.prompt(sessionID, typed.map((part) => part.text ?? "").join("\n"));
    },
    /** @type {(call: Call, request: {args: unknown}) => Promise<void>} */
    "tool.execute.before": (call, request) => reporter.before(call.sessionID, call.callID, call.tool, request.args),
    /** @type {(call: Call, result?: {output?: string, content?: object[]}) => Promise<void>} */
    "tool.execute.after": async (call, result) => {
      const text = reporter.after(call.sessionID, call.callID, "tool.execute.after");
      if (!text || !result) return;
      // An MCP tool's result has no `output`.
      if (result.output === undefined) result.content?.push({ type: "text", text });
      else result.output += `\n\n${text}`;
    },
    /** @type {(input: {event: {type: string, properties: any}}) => Promise<void>} */
    event: async ({ event: { type, properties } }) => {
      if (type === "session.idle") reporter.idle(properties.sessionID);
      // A tool that fails gets no `tool.execute.after`.
      if (type === "message.part.updated" && properties.part.state?.status === "error") {
        reporter.after(properties.part.sessionID, properties.part.callID, "tool.execute.failed");
      }
    },
  };
};

/**
 * OpenCode 2.
 * @param {any} host
 */
async function setup(host) {
  const parentOf = async (/** @type {string} */ sessionID) => (await host.session.get({ sessionID })).parentID;
  const reporter = new Reporter(host.location.directory, parentOf);
  await host.tool.hook("execute.before", (/** @type {any} */ call) =>
    reporter.before(call.sessionID, call.id, call.tool, call.input),
  );
  await host.tool.hook("execute.after", (/** @type {any} */ call) => {
    const { result } = call;
    const event = result ? "tool.execute.after" : "tool.execute.failed";
    const text = reporter.after(call.sessionID, call.id, event, result?.output?.status === "running");
    if (!text || !result) return;
    const content = result.content ?? JSON.stringify(result.output ?? "");
    const [first, ...rest] = typeof content === "string" ? [{ type: "text", text: content }] : content;
    // The person is shown only the first part.
    const told =
      first?.type === "text" ? [{ ...first, text: `${first.text}\n\n${text}` }] : [{ type: "text", text }, first];
    call.result = { ...result, content: [...told, ...rest].filter(Boolean) };
  });
  await host.session.hook("prompt", (/** @type {any} */ message) =>
    reporter.prompt(message.sessionID, message.prompt.text),
  );

  const unloaded = new AbortController();
  const watch = async () => {
    for await (const { type, data } of host.event.subscribe({ signal: unloaded.signal })) {
      if (/^session\.execution\.(succeeded|failed|interrupted)$/.test(type)) reporter.idle(data.sessionID);
    }
  };
  // If the stream breaks, the next prompt ends a turn.
  watch().catch(() => {});
  return () => unloaded.abort();
}

export default { id: "argvet", server: Argvet, setup };
