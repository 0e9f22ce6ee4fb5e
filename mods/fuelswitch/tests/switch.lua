local function contents(part)
  local capacities = {}
  for _, tank in ipairs(part.tanks) do capacities[tank.resource] = tank.capacity end
  return capacities
end

test("each choice has its tanks and its mass", function()
  local ship = launch("vessels/hauler.toml")
  assert_equal(contents(ship:part("tank")), { LiquidFuel = 180, Oxidizer = 220 })
  assert_equal(contents(ship:part("hold")), { Ore = 300 })
  assert_near(ship:part("hold").mass, 0.25 + 0.15)
end)

test("a choice in the editor lasts through a launch and a save", function()
  local design = edit()
  local tank = design:add("switchTank")
  tank:module("FuelSwitch"):tweak("selected", "Ore")
  design:launch().root:tank("Ore").amount = 120
  world:save("hold.sfs")
  local loaded = world:load("hold.sfs").root
  assert_equal(contents(loaded), { Ore = 300 })
  assert_equal(loaded:tank("Ore").amount, 120)
end)

test("it cannot be switched in flight", function()
  local switch = launch("vessels/hauler.toml"):part("tank"):module("FuelSwitch")
  assert_error("selected", function() switch:tweak("selected", "Ore") end)
  assert_equal(switch.selected, "Rocket")
end)

test("a part with no such choice stops, and says so", function()
  expect_fault("no SUBTYPE named `Cheese`", function() launch { part = { { name = "misfitTank" } } } end)
end)
