//! Equal input gives equal output, although Lua's hashes and addresses differ between runs.

use crate::kit::*;

#[test]
fn runs_are_byte_equal_whatever_a_module_does() {
    let body = "function M:fixed_update()
        local t = { [self.part] = 0, [self.vessel] = 0, [true] = 0, [2.5] = 0, [string] = 0, [math] = 0 }
        for _, key in ipairs { math.sin, math.cos, string.rep, pcall, type } do t[key] = 0 end
        for index = 1, 30 do
            t['key' .. math.random(1000)], t[{}], t[function() return index end] = index, index, index
            t[coroutine.create(print)] = index
        end
        for key, value in pairs(t) do print(key, value, ('%s'):format(key)) end
        for key in next, t do print(tostring(key)) end
        local list = {}
        for index = 1, 3000 do list[index] = { rank = math.min(index, 3000 - index) // 7, id = index } end
        table.sort(list, function(a, b) return a.rank < b.rank end)
        for index, item in ipairs(list) do self.sum = (self.sum * 31 + item.id * index) % 1000003 end
        math.randomseed()
        self.part:request('LiquidFuel', math.random())
    end";
    let folder = with_module("sum = 0", body);
    let run = || folder.run("run v.toml --for 0.1 --json --trace").clean();
    let first = run();
    assert!(first.printed().len() > 1000);
    for again in [run(), run(), run()] {
        assert!(first.stdout == again.stdout && first.stderr == again.stderr);
    }
}

#[test]
fn pairs_and_next_give_numbers_then_strings_then_booleans_then_the_oldest() {
    let output = tick(
        "local old, young = {}, {}
        local t = { 'one', 'two', [young] = 'young', b = 'b', a = 'a', [-1.5] = 'low', [true] = 'true',
            [old] = 'old', [false] = 'false', [self.part] = 'part' }
        for _, walk in ipairs { pairs, function(it) return next, it end } do
            local seen = {}
            for _, value in walk(t) do seen[#seen + 1] = value end
            print(table.concat(seen, ' '))
        end",
    );
    assert_eq!(output.clean().printed(), ["low one two a b false true part old young"; 2]);
}

#[test]
fn traversal_and_sorting_keep_luas_promises() {
    let output = tick(
        "for round = 1, 60 do
            local t, count = {}, 0
            for _ = 1, math.random(0, 40) do
                t[({ math.random(30), 'k' .. math.random(30), {}, math.random() })[math.random(4)]] = true
            end
            for _ in pairs(t) do count = count + 1 end
            local walk = round % 2 == 0 and pairs or function(it) return next, it end
            for key in walk(t) do
                for _ in walk(t) do end
                t[key], count = nil, count - 1
            end
            assert(count == 0 and next(t) == nil)

            local list, total = {}, 0
            for index = 1, round * 7 do list[index] = math.random(50) total = total + list[index] end
            table.sort(list, round % 2 == 0 and function(a, b) return a < b end or nil)
            for index, item in ipairs(list) do
                assert(item >= (list[index - 1] or 0))
                total = total - item
            end
            assert(total == 0)
        end
        for key in pairs(setmetatable({}, { __pairs = function() return next, { own = 1 } end })) do
            print(key)
        end",
    );
    assert_eq!(output.clean().printed(), ["own"]);
}

#[test]
fn next_finds_the_first_key_of_a_large_table_as_it_changes() {
    let output = tick(
        "local t = {}
        local function key()
            local n = math.random(300)
            return ({ n, n + 0.0, n / 7, 'k' .. n, n % 2 == 0, {} })[math.random(6)]
        end
        for step = 1, 3000 do
            for _ = 1, step % 500 == 1 and 200 or math.random(0, 1) do
                if step % 3 == 0 then rawset(t, key(), false) else t[key()] = step end
            end
            t[key()] = nil
            if step % 700 == 0 then setmetatable(t, {})[-step] = 1 setmetatable(t, nil) end
            local first, value = next(t)
            local expected, its_value = pairs(t)()
            assert(first == expected and value == its_value and getmetatable(t) == nil)
            assert(type(first) ~= 'number' or math.type(first) == math.type(expected))
            if first ~= nil and step % 5 > 0 then t[first] = nil end
        end
        local set, drained = {}, 0
        for n = 1, 50000 do set['k' .. n] = n end
        while next(set) do
            local name, n = next(set)
            set[name], drained = nil, drained + 1
            if n % 10 == 0 then set['a' .. n] = 1 end
        end
        print(drained)",
    );
    assert_eq!(output.clean().printed(), ["55000"]);
}

#[test]
fn a_table_that_next_has_seen_is_still_plain_data() {
    let body = "function M:on_awake() self.set = {} for n = 1, 99 do self.set[n] = n end next(self.set) end";
    with_module("", body).run("run v.toml --for 0").clean();
}

#[test]
fn an_address_is_never_shown() {
    let output = tick("local t = {} print(t, {}, t, setmetatable({}, { __name = 'Rocket' }))");
    let shown = "table: 0x00000001 table: 0x00000002 table: 0x00000001 Rocket: 0x00000003";
    assert_eq!(output.clean().printed(), [shown]);
    assert_message(&only_fault(tick("print(('%p'):format({}))")), "would differ between runs");
}
