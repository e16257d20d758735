-- Edits a spec as a user would. Neovim's columns count bytes, whatever the server's count.
-- luacheck: globals vim
local folder, encoding = arg[1], arg[2]

local function expect(what, expected, look)
  local found
  local function agrees()
    found = look()
    return vim.deep_equal(found, expected)
  end
  if not vim.wait(20000, agrees, 10) then
    error(("%s: expected %s, found %s"):format(what, vim.inspect(expected), vim.inspect(found)))
  end
end

local function lines(buffer)
  return vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true)
end

local function set_line(row, text)
  vim.api.nvim_buf_set_lines(0, row - 1, row, false, { text })
end

local function move_to(row, word)
  vim.api.nvim_win_set_cursor(0, { row, lines()[row]:find(word, 1, true) - 1 })
end

-- The code of each diagnostic, and the text that it underlines.
local function diagnostics()
  return vim.tbl_map(function(found)
    return { found.code, vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1] }
  end, vim.diagnostic.get(0))
end

local function expect_hover(row, word, part)
  move_to(row, word)
  vim.lsp.buf.hover()
  local window
  expect("the hover of " .. word, part, function()
    window = vim.b.lsp_floating_preview
    local shown = window and table.concat(lines(vim.api.nvim_win_get_buf(window)), "\n") or ""
    return shown:find(part, 1, true) and part or shown
  end)
  vim.api.nvim_win_close(window, true)
  vim.b.lsp_floating_preview = nil
end

local function expect_token(row, word, kind)
  move_to(row, word)
  expect("the token " .. word, { kind, word }, function()
    local token = (vim.lsp.semantic_tokens.get_at_pos() or {})[1]
    return token and { token.type, lines()[row]:sub(token.start_col + 1, token.end_col) }
  end)
end

local status
vim.lsp.config("exacta", {
  capabilities = { general = { positionEncodings = { encoding } } },
  on_exit = function(code)
    status = code
  end,
})
vim.fn.writefile({ "let (𝑥, größe) = (1, 3)" }, folder .. "/maße.exa")
vim.fn.writefile({
  'use "maße.exa"\r',
  "items { primary 格子[rect(größe, größe)] }\r",
  "options { for p in rect(größe, größe) { pièce[p]: 格子[p] } }\r",
  'show { print "😀😀" + text(chosen(pièse)) }\r',
}, folder .. "/grille.exa")
vim.cmd.edit(vim.fn.fnameescape(folder .. "/grille.exa"))

expect("a slip", { { "unknown-name", "pièse" } }, diagnostics)
local client = vim.lsp.get_clients()[1]
assert(client.offset_encoding == encoding)
set_line(4, 'show{print "😀😀"+text(chosen(pièce))}')
expect("its correction", {}, diagnostics)

expect_hover(2, "格子", "9 primary items")
expect_hover(4, "pièce", "9 options with 9 entries")
expect_hover(4, "chosen", "the sorted subscripts")
expect_token(3, "格子", "type")
expect_token(4, "pièce", "enumMember")

vim.lsp.buf.format({ timeout_ms = 20000 })
expect("the layout", { 'show { print "😀😀" + text(chosen(pièce)) }' }, function()
  return vim.list_slice(lines(), 4)
end)

set_line(5, 'assert "😀" < text(grö')
expect("a half-typed line", "syntax", function()
  return (diagnostics()[1] or {})[1]
end)
move_to(5, "ö")
local answer = client:request_sync("textDocument/completion", vim.lsp.util.make_position_params(0, encoding), 20000)
assert(vim.iter(answer.result):any(function(item)
  return item.label == "größe"
end))

move_to(2, "größe")
vim.lsp.buf.definition()
expect("the definition", { "maße.exa", "größe" }, function()
  return { vim.fn.expand("%:t"), vim.fn.expand("<cword>") }
end)

vim.cmd.buffer("grille.exa")
set_line(5, "for a in 1..30000, b in 1..30000 { assert a + b > 0 }")
expect_hover(2, "rect", "rect(")
expect("a huge spec", { { "limit", "for a in 1..30000, b in 1..30000" } }, diagnostics)

client:stop()
expect("the exit status", 0, function()
  return status
end)
print("Neovim with " .. encoding .. ": ok\n")
