-- Measures, by flying, what tests of the running game have recorded. Returns the function that checks one fact.

local measures = {}

local function dotted(part) return (part.name:gsub("_", ".")) end

local function map(list, convert)
  local results = {}
  for _, item in ipairs(list) do results[#results + 1] = convert(item) end
  return results
end

local function where(list, test)
  return map(list, function(item) return test(item) and item or nil end)
end

local function sum(list, measure)
  local total = 0
  for _, item in ipairs(list) do total = total + measure(item) end
  return total
end

local function sorted(list)
  table.sort(list)
  return list
end

local function names(parts) return sorted(map(parts, dotted)) end

local function called(vessel, name)
  return where(vessel.parts, function(part) return dotted(part) == name end)
end

-- Parts

local function contents_mass(part)
  return sum(part.tanks, function(tank) return tank.amount * world:density_of(tank.resource) end)
end

local function dry_mass(part) return part.mass - contents_mass(part) end
local function wet_mass(part) return part.mass end
local function is_physicsless(part) return part.config:value("PhysicsSignificance") == "1" end

-- The game counts the mass of a physicsless part with its parent's.
local function kilograms(part, mass)
  local function with_riders(it) return mass(it) + sum(where(it.children, is_physicsless), with_riders) end
  return is_physicsless(part) and 0 or 1000 * with_riders(part)
end

-- Fires every stage. By part: the one in which it left, or -1.
local function drop_all(vessel)
  local parts, left_in = vessel.parts, {}
  while vessel.next_stage do
    local stage = vessel.next_stage
    vessel:stage()
    for _, part in ipairs(parts) do left_in[part] = left_in[part] or part.vessel ~= vessel and stage end
  end
  return function(part) return left_in[part] or -1 end
end

local function dropped_in(it)
  local parts, stage_of = it.vessel.parts, drop_all(it.vessel)
  return where(parts, function(part) return stage_of(part) == it.stage end)
end

local function dropped_total(it, property)
  return sum(dropped_in(it), function(part) return (part:tank(it.resource) or { [property] = 0 })[property] end)
end

measures.part = {
  cost = function(it) return it.part.cost end,
  parent = function(it) return dotted(it.part.parent) end,
  children = function(it) return names(it.part.children) end,
  stage = function(it) return it.part.stage or -1 end,
  decouple_stage = function(it) return drop_all(it.vessel)(it.part) end,
  mass_kg = function(it) return kilograms(it.part, wet_mass) end,
  dry_mass_kg = function(it) return kilograms(it.part, dry_mass) end,
  crossfeed = function(it) return it.part.crossfeed end,
  is_fuel_line = function(it) return it.part:module("CModuleFuelLine") ~= nil end,
  resource_amount_max = function(it)
    return { it.part:tank(it.resource).amount, it.part:tank(it.resource).capacity }
  end,
  fuel_lines = function(it)
    local ducts = where(it.vessel.parts, function(part) return part:module("CModuleFuelLine") end)
    local function far_ends(near, far)
      return names(map(ducts, function(duct) return duct[near] == it.part and duct[far] or nil end))
    end
    return { from = far_ends("target", "parent"), to = far_ends("parent", "target") }
  end,
}

function measures.parts_in_stage(it)
  return names(where(it.vessel.parts, function(part) return (part.stage or -1) == it.stage end))
end

function measures.parts_in_decouple_stage(it) return names(dropped_in(it)) end

function measures.tree_name_stage_decouplestage(it)
  local rows = {}
  local function visit(part, indent)
    rows[#rows + 1] = { part = part, text = indent .. dotted(part) .. " " .. (part.stage or -1) }
    local children = part.children
    table.sort(children, function(a, b) return dotted(a) > dotted(b) end)
    for _, child in ipairs(children) do visit(child, indent .. "  ") end
  end
  visit(it.vessel.root, "")
  local stage_of = drop_all(it.vessel)
  return map(rows, function(row) return row.text .. " " .. stage_of(row.part) end)
end

measures.decouple_stage = {
  resource_amount = function(it) return dropped_total(it, "amount") end,
  resource_max = function(it) return dropped_total(it, "capacity") end,
  resource_names = function(it)
    local held, list = {}, {}
    for _, part in ipairs(dropped_in(it)) do
      for _, tank in ipairs(part.tanks) do held[tank.resource] = true end
    end
    for name in pairs(held) do list[#list + 1] = name end
    return sorted(list)
  end,
}

measures.decouple = {
  new_vessel_parts = function(it)
    -- The game's test had let go of the clamps.
    for _, clamp in ipairs(called(it.vessel, "launchClamp1")) do clamp:explode() end
    local child = it.part.children[1]
    it.part:module("ModuleDecouple"):Decouple()
    return names(child.vessel.parts)
  end,
}

measures.decoupler = {
  staged = function(it) return it.part.stage ~= nil and it.part:module("ModuleDecouple").stagingEnabled end,
}

-- Resources

measures.resource = {
  density_kg = function(it) return 1000 * world:density_of(it.resource) end,
  -- Tells the modes apart by what a request does to three tanks, the last beyond a decoupler.
  flow_mode = function(it)
    local vessel = launch { part = {
      { id = "own", name = "mk1pod_v2" },
      { id = "near", name = "fuelTank", parent = "own" },
      { id = "ring", name = "Decoupler_1", parent = "near", stage = 0 },
      { id = "far", name = "fuelTank", parent = "ring" },
    } }
    local tanks = map({ "own", "near", "far" }, function(id) return vessel:part(id):add_tank(it.resource, 6, 6) end)
    vessel.root:request(it.resource, 6)
    local left = table.concat(map(tanks, function(tank) return ("%g"):format(tank.amount) end))
    return ({ ["066"] = "none", ["336"] = "adjacent", ["444"] = "vessel", ["660"] = "stage" })[left]
  end,
}

-- Engines and thrusters

local function scaled_to_largest(rates)
  local largest, scaled = 0, {}
  for _, rate in pairs(rates) do largest = math.max(largest, rate) end
  for name, rate in pairs(rates) do scaled[name] = rate / largest end
  return scaled
end

local function isp_at(pressure, module)
  world.pressure = pressure
  return module.realIsp
end

local function engine_of(it)
  local switch = it.part:module("MultiModeEngine")
  if it.mode and switch.mode ~= it.mode then switch:ModeEvent() end
  return it.part:module(switch and switch.mode or "ModuleEngines")
end

-- The engine, lit and spooled up.
local function running(it, throttle)
  local engine = engine_of(it)
  it.vessel.throttle, engine.thrustPercentage = throttle, 100 * (it.thrust_limit or 1)
  engine:Activate()
  repeat
    local before = engine.currentThrottle
    wait(0.1)
  until engine.currentThrottle == before
  return engine
end

local function shuts_down(engine)
  engine:Activate()
  engine:Shutdown()
  return not engine.EngineIgnited
end

measures.engine = {
  propellants = function(it) return scaled_to_largest(engine_of(it).burn.inputs) end,
  throttle_locked = function(it) return running(it, 0).currentThrottle > 0 end,
  can_shutdown = function(it) return shuts_down(engine_of(it)) end,
  can_restart = function(it)
    local engine = engine_of(it)
    if not shuts_down(engine) then return false end
    engine:Activate()
    return engine.EngineIgnited
  end,
  max_vac_thrust = function(it) return 1000 * engine_of(it).maxThrust end,
  msl_isp = function(it) return isp_at(1, engine_of(it)) end,
  vac_isp = function(it) return isp_at(0, engine_of(it)) end,
  isp_s = function(it) return engine_of(it).realIsp end,
  has_fuel = function(it) return not running(it, 1).flameout end,
  max_thrust_N = function(it) return 1000 * running(it, 1).finalThrust end,
  thrust_N = function(it) return 1000 * running(it, it.throttle).finalThrust end,
  flameout = function(it) return not engine_of(it).flameout and running(it, 1).flameout end,
  modes = function(it)
    local switch = it.part:module("MultiModeEngine")
    return switch and { switch.primaryEngineID, switch.secondaryEngineID }
  end,
}

local function thruster(it) return it.part:module("ModuleRCS") end

local function thruster_newtons(it)
  it.vessel:set_group("RCS", true)
  it.vessel.controls = { z = 1 }
  return 1000 * thruster(it).finalThrust
end

measures.rcs = {
  propellants = function(it) return scaled_to_largest(thruster(it).steering.inputs) end,
  max_vac_thrust = thruster_newtons,
  max_thrust_N = thruster_newtons,
  msl_isp = function(it) return isp_at(1, thruster(it)) end,
  vac_isp = function(it) return isp_at(0, thruster(it)) end,
  isp_s = function(it) return thruster(it).realIsp end,
}

-- Those that breathe no air and can shut down.
local function rockets(vessel)
  local engines = map(vessel.parts, function(part) return part:module("ModuleEngines") end)
  return where(engines, function(engine) return engine.allowShutdown and not engine.atmChangeFlow end)
end

local function rated_thrust(vessel)
  return sum(rockets(vessel), function(engine) return engine.maxThrust end)
end

local function combined_isp(vessel, pressure)
  return rated_thrust(vessel) / sum(rockets(vessel), function(it) return it.maxThrust / isp_at(pressure, it) end)
end

measures.vessel = {
  mass_kg = function(it) return 1000 * it.vessel.mass end,
  dry_mass_kg = function(it) return 1000 * sum(it.vessel.parts, dry_mass) end,
  resource_amount = function(it) return it.vessel:amount(it.resource) end,
  resource_max = function(it) return it.vessel:capacity(it.resource) end,
  max_thrust_N = function(it) return 1000 * rated_thrust(it.vessel) end,
  combined_vac_isp = function(it) return combined_isp(it.vessel, 0) end,
  combined_msl_isp = function(it) return combined_isp(it.vessel, 1) end,
  available_thrust_N = function(it)
    it.vessel.throttle = 1
    for _, engine in ipairs(rockets(it.vessel)) do engine:Activate() end
    wait(0.1)
    return 1000 * it.vessel.thrust
  end,
}

-- The other modules

measures.converter = {
  recipes = function(it)
    local function resource(entry) return entry.ResourceName end
    return map(it.part:modules("ModuleResourceConverter"), function(converter)
      return { inputs = map(converter.inputs, resource), outputs = map(converter.outputs, resource) }
    end)
  end,
}

measures.light = {
  power_usage_ec_s = function(it)
    it.vessel:set_group("Light", it.state == "on")
    return it.part:module("ModuleLight").powerUsage
  end,
}

measures.solar = {
  energy_flow = function(it)
    local panel = it.part:module("ModuleDeployableSolarPanel")
    local steps = { "retracted", "deploying", "deployed", "retracting" }
    for step = 2, #steps do
      if not it.state or it.state == steps[step - 1] then break end
      if panel.deployState == "EXTENDING" then wait(60) else panel:ExtendPanelsAction() wait(0.5) end
    end
    return panel.flowRate
  end,
}

local function agrees(actual, expected, tolerance, vessel)
  if expected == ">0" then return actual > 0 end
  local every = type(expected) == "string" and expected:match("^every (.*)")
  expected = every and names(called(vessel, every)) or expected
  if type(actual) ~= type(expected) then return false end
  -- A tolerance of 0 still leaves room for the last digit.
  if type(actual) == "number" then return math.abs(actual - expected) <= tolerance + 1e-12 * math.abs(expected) end
  if type(actual) ~= "table" then return actual == expected end
  for _, keys in ipairs { actual, expected } do
    for key in pairs(keys) do
      if not agrees(actual[key], expected[key], tolerance, vessel) then return false end
    end
  end
  return true
end

local function show(value)
  if type(value) ~= "table" then return tostring(value) end
  local items = {}
  for key, item in pairs(value) do items[#items + 1] = key .. " = " .. show(item) end
  return "{ " .. table.concat(items, ", ") .. " }"
end

return function(fact)
  for _, vessel in ipairs(world.vessels) do vessel:remove() end
  local on_pad = fact.situation == "launchpad"
  world.pressure, world.density = on_pad and 0.9885 or 0, on_pad and 0.91 or 0
  local vessel = fact.craft and launch(fact.craft)
  local subject = setmetatable({ vessel = vessel, part = vessel and called(vessel, fact.part)[1] }, { __index = fact })
  local measure = measures
  for word in fact.quantity:gmatch("[^.]+") do measure = measure[word] end
  local actual = measure(subject)
  print(agrees(actual, fact.expected, fact.tolerance or 0, vessel) and "agrees" or show(actual))
end
