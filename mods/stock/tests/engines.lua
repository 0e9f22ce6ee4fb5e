local function hopper(engine)
  return launch { part = {
    { id = "pod", name = "probeCore" },
    { id = "tank", name = "tank400", parent = "pod" },
    { id = "engine", name = engine or "engine200", parent = "tank", stage = 0 },
  } }
end

local function light(ship)
  ship.throttle = 1
  ship:stage()
  return ship:part("engine"):module("ModuleEngines")
end

test("a locked tank feeds nothing", function()
  local ship = hopper()
  ship:part("tank"):tank("LiquidFuel").locked = true
  local engine = light(ship)
  wait(5)
  assert(engine.flameout)
  assert_equal(ship:amount("Oxidizer"), 220)
end)

test("a burn gives what the rocket equation does", function()
  local ship = hopper()
  local full, engine = ship.mass, light(ship)
  wait(600)
  assert(engine.flameout)
  assert_near(ship.delta_v_spent, engine.realIsp * 9.80665 * math.log(full / ship.mass))
end)

test("the limiter scales the thrust, and lasts through a reload and a save", function()
  local ship = hopper()
  local engine = light(ship)
  engine:tweak("thrustPercentage", 40)
  local limited = 0.4 * engine.maxThrust
  wait(1)
  assert_near(ship.thrust, limited)
  reload()
  wait(1)
  assert_near(ship.thrust, limited, "after the reload")
  world:save("burning.sfs")
  ship = world:load("burning.sfs")
  wait(1)
  assert_near(ship.thrust, limited, "after the save")
end)

test("an engine with two modes changes when the first flames out", function()
  local ship = hopper("dualEngine")
  ship:part("tank"):tank("Oxidizer").amount = 10
  local modes = ship:part("engine"):module("MultiModeEngine")
  light(ship)
  assert(wait_until(function() return not modes.runningPrimary end, 30))
  wait(1)
  assert(ship.thrust > 0)
end)
