-- Each test has a fresh world. Paths start from the mod's folder.

local function heater_of(ship)
  return ship:part("heater"):module("__Name__Heater")
end

test("it turns charge into warmth", function()
  local ship = launch("vessels/heater.toml")
  wait(10)
  assert_near(ship:amount("ElectricCharge"), 80)
  assert_near(heater_of(ship).temperature, 260)
end)

test("it stays off through a save", function()
  heater_of(launch("vessels/heater.toml")):press("Toggle")
  world:save("off.sfs")
  local ship = world:load("off.sfs")
  wait(10)
  assert_equal(ship:amount("ElectricCharge"), 100)
end)
