//! What Lua cannot reach: files, processes, bytecode and other mods.

use crate::kit::*;

#[test]
fn the_globals_are_an_allow_list() {
    let output = tick("for name in pairs(_G) do print(name) end");
    let allowed = "_G _VERSION assert coroutine error getmetatable ipairs load log math next pairs \
        part_module pcall print rawequal rawget rawlen rawset require select setmetatable string \
        table tonumber tostring type utf8 world xpcall";
    assert_eq!(output.clean().printed().join(" "), allowed);
}

#[test]
fn reaching_for_the_system_is_explained() {
    for attempt in
        ["io.open('x', 'w')", "os.execute('exit')", "dofile('v.toml')", "debug.sethook()"]
    {
        assert_message(&only_fault(tick(attempt)), "the sandbox leaves it out");
    }
}

#[test]
fn loaded_text_sees_the_same_globals_and_bytecode_is_refused() {
    let output = tick(
        "print(load('return io, os, debug, package, _ENV == _G')())
        print(load('return x', 'own', 't', { x = 1 })(), string.dump, ('').dump)
        for _, mode in ipairs { 'b', 'bt' } do print(load('\\27Lua', 'bytes', mode)) end",
    );
    let refusal = "nil attempt to load a binary chunk (mode is 't')";
    assert_eq!(output.clean().printed(), ["nil nil nil nil true", "1 nil nil", refusal, refusal]);

    let folder = with_module("", "");
    folder.write("mods/test/modules/Test.lua", b"\x1bLuaT\0\x19\x93\r\n\x1a\n");
    folder.run("run v.toml").exits(1).says(&["Test.lua", "binary chunk"]);
}

#[test]
fn require_takes_no_path_out_of_its_mod() {
    let folder = with_module("", "");
    for path in
        ["secret.lua", "mods/secret.lua", "mods/test/secret.lua", "mods/other/lib/secret.lua"]
    {
        folder.write(path, "print('escaped')");
    }
    folder.write("mods/test/lib/own.lua", "");
    let absolute = folder.path("secret").display().to_string();
    let names = ["secret", "../secret", "../../secret", "..\\..\\secret", "../../other/lib/secret"];
    for name in names.into_iter().chain(["other.secret", "io", "os", &absolute]) {
        folder.add(&module_file("test", "Test", "", &format!("require([[{name}]])")));
        let output = folder.run("run v.toml").exits(1).says(&["Test.lua:2", "there is no library"]);
        assert!(output.printed().is_empty(), "{name}");
    }
}

#[cfg(unix)]
#[test]
fn require_follows_no_link_out_of_its_mod() {
    for (target, link) in [("outside/secret.lua", "lib/own/secret.lua"), ("outside", "lib/own/far")]
    {
        let folder = with_module("", "pcall(require, 'own.secret') require('own.far.secret')");
        folder.add("--- outside/secret.lua\nprint('escaped')\n--- mods/test/lib/own/near.lua");
        let link = folder.path("mods/test").join(link);
        std::os::unix::fs::symlink(folder.path(target), link).unwrap();
        assert!(folder.run("run v.toml").exits(1).says(&["Test.lua:2"]).printed().is_empty());
    }
}

#[test]
fn a_mod_cannot_see_or_change_another_mods_globals() {
    let vandal = "function M:on_start()
        print(secret, require('victim.shared').peek())
        secret, string.upper, math.pi, getmetatable('').__index = 'changed', nil, 3, {}
        rawset(self.part, 'id', 'forged')
    end";
    let victim = "secret = 'kept'
        function M:start() print(secret, ('a'):upper(), math.pi > 3, self.part.id) end";
    let files = rig_file(&["Vandal", "Victim"])
        + &module_file("vandal", "Vandal", "", vandal)
        + &module_file("victim", "Victim", "", victim)
        + "--- mods/vandal/mod.toml\ndependencies.victim = '*'
--- mods/victim/lib/shared.lua\nreturn { peek = function() return secret end }";
    let output = hangar("a rig", &files).run("run v.toml").clean();
    assert_eq!(output.printed(), ["nil nil", "kept A true a"]);
}

#[test]
fn a_handle_cannot_be_forged_or_opened() {
    let output = tick(
        "local copy = {}
        for key, value in next, self.part do copy[key] = value end
        print(pcall(self.part.request, copy, 'LiquidFuel', 1) == false, getmetatable(self.part))",
    );
    assert_eq!(output.clean().printed(), ["true part"]);
}

#[test]
fn a_finaliser_is_refused() {
    assert_message(&only_fault(tick("setmetatable({}, { __gc = print })")), "__gc is not allowed");

    let smuggler =
        "function M:on_awake() getmetatable(self).__gc = function() print('ran') end end";
    assert!(with_module("", smuggler).run("run v.toml").clean().printed().is_empty());
}

#[test]
fn coroutines_and_handlers_work_as_in_plain_lua() {
    let output = tick(
        "local count = coroutine.wrap(function(n) while true do n = coroutine.yield(n + 1) end end)
        print(count(1), count(5))
        local co = coroutine.create(function()
            local _ <close> = setmetatable({}, { __close = function() print('closed') end })
            coroutine.yield(self.part:request('LiquidFuel', 2), nil)
        end)
        print(coroutine.resume(co))
        print(coroutine.close(co), coroutine.resume(co))
        print(xpcall(error, function(raised) return raised.code end, { code = 7 }))",
    );
    let expected =
        ["2 6", "true 2.0 nil", "closed", "true false cannot resume dead coroutine", "false 7"];
    assert_eq!(output.clean().printed(), expected);
}
