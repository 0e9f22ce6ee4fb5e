local HOUR = 3600

local function depot()
  local ship = launch("vessels/depot.toml")
  return ship, ship:part("tank"):module("Boiloff")
end

test("cooling costs charge, and saves all the fuel", function()
  local ship = depot()
  local charge = ship:amount("ElectricCharge")
  wait(60)
  assert_equal(ship:amount("LiquidFuel"), 1000)
  assert(ship:amount("ElectricCharge") <= charge - 6 + 1e-9)
end)

for _, warp in ipairs { 1e3, 1e5 } do
  test(("a warm tank loses its share, locked too, at warp %d"):format(warp), { warp = warp }, function()
    local ship, boiloff = depot()
    boiloff:press("ToggleCooling")
    ship:part("tank"):tank("LiquidFuel").locked = true
    wait(100 * HOUR)
    assert_near(ship:amount("LiquidFuel"), 951.229, 0.001)
    assert_near(boiloff.lost, 1000 - ship:amount("LiquidFuel"))
  end)
end

test("it makes up for the time that it was unloaded", function()
  local ship, boiloff = depot()
  boiloff.cooling = false
  ship:unload()
  wait(100 * HOUR)
  ship:load()
  assert_near(ship:amount("LiquidFuel"), 951.229, 0.001)
end)

test("a reload and a save keep what it has lost", function()
  local _, boiloff = depot()
  boiloff.cooling = false
  wait(10)
  local lost = boiloff.lost
  assert(lost > 0)
  reload()
  assert_equal(boiloff.lost, lost)
  world:save("depot.sfs")
  assert_equal(world:load("depot.sfs"):part("tank"):module("Boiloff").lost, lost)
end)
