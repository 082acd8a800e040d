-- Works in the open buffer as a person would, and writes what the editor showed to seen.json.
local seen = {}

local function wait_for_diagnostics(count)
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == count end, 20), "no diagnostics came")
end

local function ask(method, params)
  return vim.lsp.buf_request_sync(0, method, params, 60000)[1].result
end

local function drive()
  vim.lsp.buf_attach_client(0, vim.lsp.start_client({ name = "argvet", cmd = { vim.env.ARGVET, "lsp" } }))
  wait_for_diagnostics(1)

  vim.cmd("normal! GA; git push --force origin topic")
  wait_for_diagnostics(2)
  local typed = vim.diagnostic.get(0)[2]
  seen.underlined = vim.fn.getline(typed.lnum + 1):sub(typed.col + 1, typed.end_col)

  for name, pattern in pairs({ why = "--force", braces = "{a" }) do
    vim.fn.search(pattern)
    seen[name] = ask("textDocument/hover", vim.lsp.util.make_position_params(0, "utf-16")).contents.value
  end

  vim.fn.search("--force")
  vim.ui.select = function(actions, _, choose) choose(actions[1]) end
  vim.lsp.buf.code_action()
  wait_for_diagnostics(1)
  vim.cmd("write")
end

local ok, problem = pcall(drive)
seen.problem = not ok and problem or nil
vim.fn.writefile({ vim.fn.json_encode(seen) }, "seen.json")
vim.cmd("quitall!")
