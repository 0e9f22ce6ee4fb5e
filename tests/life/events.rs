//! Game events, messages and timers.

use crate::plan::*;

#[test]
fn the_host_publishes_each_game_event() {
    let body = "function M:on_start()
        if self.part.id ~= 'ear' then return end
        for name in ('staged separated docked undocked exploded group controls crew environment loaded unloaded edited'):gmatch('%S+') do
          self:subscribe(name, function(_, event)
            local words = { name }
            for key, value in pairs(event) do
              words[#words + 1] = key .. '=' .. tostring(key == 'debris' and #value or value)
            end
            print(table.concat(words, ' '))
          end)
        end
    end";
    let plan = "ship.throttle = 1 ship:stage() ship:set_group(2, true) ship:part('pod').crew = 0
        world.sunlight = 0
        local other = launch { name = 'O', part = { { name = 'core' } } }
        other:unload() other:load()
        world.active_vessel = ship
        ship.root:dock(other.root) ship.root:undock() ship:part('pod'):explode()
        local design = edit { name = 'D', part = { { id = 'ear', name = 'rig' } } }
        design:add('core', design.root)";
    let folder = rigged("ear rig\npod capsule ear\ncut decoupler pod; stage = 0", "", body);
    let expected = [
        "controls vessel=vessel v",
        "staged stage=0 vessel=vessel v",
        "separated debris=1 vessel=vessel v",
        "group group=Custom02 on=true vessel=vessel v",
        "crew part=part pod vessel=vessel v",
        "environment",
        "unloaded vessel=vessel O",
        "loaded vessel=vessel O",
        "docked other=part core part=part ear vessel=vessel v",
        "undocked other=part core part=part ear vessel=vessel v",
        "exploded id=pod vessel=vessel v",
        "edited vessel=vessel D",
    ];
    assert_eq!(said(&passes(&folder, plan)), expected);
}

#[test]
fn a_message_waits_for_the_hook_and_each_subscriber_gets_a_copy() {
    let body = "function M:on_start() self.ear = self:subscribe('test.news', 'hear') end
        function M:hear(news) print(self.part.id, news.count) news.count = 0 end
        function M:tell() world:publish('test.news', { count = 1 }) print('told') end";
    let plan = "local a = ship.root:module('Test')
        a:tell() a.ear:cancel() is(a.ear.exists, false) a:tell()
        refused('only the host', world.publish, world, 'staged')
        refused('a function cannot be handed over', world.publish, world, 'x', print)
        refused('only for itself', a.subscribe, a, 'x', 'hear')";
    let output = passes(&rigged("a rig\nb rig a", "", body), plan);
    assert_eq!(said(&output), ["told", "a 1", "b 1", "told", "b 1"]);
}

#[test]
fn subscriptions_and_timers_end_with_their_instance() {
    let body = "function M:on_start()
        self:subscribe('ping', function() print('ping') end)
        self:after(1, function() print('ring') end)
    end";
    let plan = "for _ = 1, 100 do ship:unload() ship:load() end
        world:publish('ping') wait(2)
        ship:unload() world:publish('ping') ship:load()
        ship:part('a'):explode() world:publish('ping') wait(2)";
    assert_eq!(said(&passes(&rigged("root core\na rig root", "", body), plan)), ["ping", "ring"]);
}

#[test]
fn timers_ring_on_time_at_any_warp() {
    let body = "function M:on_start()
        self.beat = self:every(0.7, function(_, timer)
          print('beat', ('%.9f'):format(world.time))
          if world.time > 2 then timer:cancel() end
        end)
        self.once = self:after(1.005, 'ring')
        self:after(1, 'ring'):cancel()
    end
    function M:ring(timer) print('ring', world.time, timer.exists) end
    function M:fixed_update() end";
    let plan = "local a = ship.root:module('Test') wait(1)
        is(a.once.remaining, 0.005) is(a.beat.remaining, 0.4)
        wait(5) is(a.once.remaining, nil) is(a.beat.exists, false)";
    for warp in ["1", "1000"] {
        let output =
            follow(&rigged("a rig", "", body), &format!("v.toml --warp {warp}"), plan).clean();
        assert_eq!(
            said(&output),
            ["beat 0.700000000", "ring 1.005 false", "beat 1.400000000", "beat 2.100000000"]
        );
    }
}

#[test]
fn a_timer_that_switches_a_process_does_so_in_mid_tick() {
    let body = "function M:on_start()
        local drain = self.part:process { inputs = { LiquidFuel = 1 } }
        self:after(12.345, function() drain.running = false end)
    end";
    let plan = "wait(100) is(ship:amount('LiquidFuel'), 100 - 12.345)";
    follow(&rigged("can can\na rig can", "", body), "v.toml --warp 5000", plan).clean();
}

#[test]
fn slips_with_timers_and_events_are_named() {
    let slips = [
        ("function M:on_start() self:after(-1, print) end", "0 or more"),
        ("function M:on_start() self:every(0, print) end", "0.001 or more"),
        ("function M:on_start() self:after(1, 'missing') end", "no method `missing`"),
        ("function M:on_load() self:after(1, print) end", "wait for on_start"),
        (
            "function M:on_start() self:after(1, function() error('late') end) end",
            "failed in a timer",
        ),
    ];
    for (body, message) in slips {
        rigged("a rig", "", body).run("run v.toml").exits(1).says(&[message, "Test.lua:2"]);
    }
    let body = "function M:on_start() self:subscribe('Staged', print) end";
    rigged("a rig", "", body).run("run v.toml").exits(0).says(&["did you mean `staged`?"]);
}
