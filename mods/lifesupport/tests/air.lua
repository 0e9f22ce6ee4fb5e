-- Two of the crew breathe 0.004 a second, so 300 units last this long.
local AIR = 75000

local function habitat()
  local ship = launch { part = { { name = "habitat" } } }
  return ship, ship.root:module("LifeSupport")
end

test("the crew hold out for ten minutes without air", function()
  local ship, support = habitat()
  wait(AIR + 599)
  assert_equal({ ship.crew, support.status }, { 2, "Suffocating" })
  wait(2)
  assert_equal({ ship.crew, support.status }, { 0, "Empty" })
end)

test("air that comes in time saves them", function()
  local ship, support = habitat()
  wait(AIR + 300)
  ship.root:tank("Oxygen").amount = 10
  wait(1000)
  assert_equal({ ship.crew, support.status }, { 2, "Fine" })
end)

test("a save does not stop the count-down", function()
  habitat()
  wait(AIR + 300)
  world:save("short.sfs")
  local ship = world:load("short.sfs")
  wait(299)
  assert_equal(ship.crew, 2)
  wait(2)
  assert_equal(ship.crew, 0)
end)

test("the scrubber wins back four fifths, loaded or not", function()
  local loaded, away = launch("vessels/outpost.toml"), launch("vessels/outpost.toml")
  away:unload()
  wait(10000)
  assert_near(loaded:amount("Oxygen"), 300 - 10000 * 0.004 * 0.2)
  assert_near(away:amount("Oxygen"), loaded:amount("Oxygen"))
end)
