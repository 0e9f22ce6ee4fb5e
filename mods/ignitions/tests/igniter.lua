local function lander()
  local ship = launch("vessels/lander.toml")
  ship:stage()
  return ship, ship:part("engine"):module("Igniter")
end

-- Returns the delta-v that a second at this throttle gives.
local function burn(ship, throttle)
  local before = ship.delta_v_spent
  ship.throttle = throttle
  wait(1)
  return ship.delta_v_spent - before
end

test("it lights twice, and no more", function()
  local ship, igniter = lander()
  for left = 1, 0, -1 do
    burn(ship, 0)
    assert(burn(ship, 1) > 0)
    assert(burn(ship, 0.5) > 0)
    assert_equal(igniter.ignitions, left)
  end
  burn(ship, 0)
  assert_equal(burn(ship, 1), 0)
end)

test("with no charge it does not light, and keeps its ignitions", function()
  local ship, igniter = lander()
  ship:part("battery"):tank("ElectricCharge").amount = 4
  assert_equal(burn(ship, 1), 0)
  assert_equal({ igniter.ignitions, ship:amount("ElectricCharge") }, { 2, 4 })
end)

test("a burn is paid for once, through a reload and a save", function()
  local ship = lander()
  burn(ship, 1)
  reload()
  burn(ship, 1)
  world:save("burning.sfs")
  ship = world:load("burning.sfs")
  assert(burn(ship, 1) > 0)
  assert_equal(ship:part("engine"):module("Igniter").ignitions, 1)
end)
