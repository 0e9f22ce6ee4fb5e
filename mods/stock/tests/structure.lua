local function stack()
  return launch { part = {
    { id = "upper", name = "tank100" },
    { id = "decoupler", name = "decoupler", parent = "upper", stage = 0 },
    { id = "lower", name = "tank400", parent = "decoupler" },
  } }
end

test("a decoupler leaves with what it drops", function()
  local ship = stack()
  ship:stage()
  assert_equal(ship.parts, { ship:part("upper") })
  assert_equal(#world.vessels[2].parts, 2)
end)

test("fuel crosses a decoupler only once it is opened", function()
  local ship = stack()
  assert_equal(ship:part("upper"):reachable("LiquidFuel"), 45)
  ship:part("decoupler"):module("ModuleToggleCrossfeed"):press("ToggleEvent")
  assert_equal(ship:part("upper"):reachable("LiquidFuel"), 225)
end)

test("a light's settings go to its counterparts in the editor", function()
  local design = edit()
  local lamp = design:add("searchlight", design:add("tank400"), "surface")
  lamp.symmetry = 3
  lamp:module("ModuleLight"):tweak("lightR", 0.25)
  local reds = {}
  for _, part in ipairs(design:launch().parts) do
    local light = part:module("ModuleLight")
    reds[#reds + 1] = light and light.lightR
  end
  assert_near(reds, { 0.25, 0.25, 0.25 })
end)
