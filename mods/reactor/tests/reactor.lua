local function running()
  local ship = launch("vessels/tug.toml")
  ship:stage()
  return ship, ship:part("reactor"):module("Reactor")
end

test("it is cold until its stage fires", function()
  local ship = launch("vessels/tug.toml")
  wait(10)
  assert_equal(ship:part("reactor"):module("Reactor").fission, 0)
  assert_equal(ship:amount("ReactorFuel"), 30)
end)

test("it burns the fuel that its heat takes", { warp = 100 }, function()
  local ship, reactor = running()
  wait(3600)
  assert_near(reactor.fission, 200, 0.01)
  -- The rods take five seconds to come out.
  assert_near((30 - ship:amount("ReactorFuel")) * 4.1e9, 200 * (3600 - 5), 200)
  assert(reactor.output > 0 and reactor.output < reactor.fission)
end)

test("after a scram it cools", { warp = 100 }, function()
  local _, reactor = running()
  wait(3600)
  local hot = reactor.core_temperature
  reactor:press("Scram")
  wait(600)
  assert_near(reactor.fission, 0)
  assert(reactor.core_temperature < hot)
end)

test("a reload and a save keep its heat", { warp = 100 }, function()
  local _, reactor = running()
  wait(600)
  local hot = reactor.core_temperature
  reload()
  assert_equal(reactor.core_temperature, hot)
  world:save("tug.sfs")
  assert_equal(world:load("tug.sfs"):part("reactor"):module("Reactor").core_temperature, hot)
end)
