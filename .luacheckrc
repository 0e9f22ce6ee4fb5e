local library = { other_fields = true }

-- What the sandbox lets a module see.
stds.module = {
  read_globals = {
    "_G", "_VERSION", "assert", "error", "getmetatable", "ipairs", "load", "next", "pairs", "pcall", "print",
    "rawequal", "rawget", "rawlen", "rawset", "require", "select", "setmetatable", "tonumber", "tostring",
    "type", "xpcall", "part_module",
    coroutine = library, math = library, string = library, table = library, utf8 = library,
    log = { fields = { "debug", "info", "warn", "error" } },
  },
  globals = { "world" },
}
-- What a flight plan sees besides.
stds.plan = { read_globals = { "edit", "launch", "wait", "wait_until" }, globals = { "ship" } }

-- And a test.
stds.test = { read_globals = { "assert_equal", "assert_error", "assert_near", "expect_fault", "reload", "test" } }

std = "module"
-- A hook is a method whether or not it uses `self`.
self = false
exclude_files = { "**/target", "host/cli/new/templates/crossfeed.lua" }

files["host/lua/src/prelude"].std = "lua54"
files["examples/plans"].std = "+plan"
files["tests/stock"].std = "+plan"
files["mods/*/tests"].std = "+plan+test"
files["host/cli/new/templates/*/test.lua"].std = "+plan+test"
