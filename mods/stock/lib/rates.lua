-- Turns the game's lists of resources into the inputs and outputs of a process.

local G0 = 9.80665

local rates = {}

-- A field for nodes such as RESOURCE, each with a `name` and a `rate`, which only if `signed` may be negative.
function rates.nodes(kind, signed)
  return {
    nodes = kind,
    fields = {
      name = { type = "resource", required = true },
      rate = { default = 0, min = not signed and 0 or nil, units = "/s" },
      resourceFlowMode = { type = "flow_mode" },
    },
  }
end

-- A resource that is listed twice gets the sum.
function rates.add(streams, name, rate, mode)
  local stream = streams[name] or { rate = 0, mode = mode }
  stream.rate = stream.rate + rate
  streams[name] = stream
  return stream
end

function rates.inputs(list)
  local streams = {}
  for _, entry in ipairs(list) do rates.add(streams, entry.name, entry.rate, entry.resourceFlowMode) end
  return streams
end

-- What finds no room is lost.
function rates.outputs(list)
  local streams = rates.inputs(list)
  for _, stream in pairs(streams) do stream.dump = true end
  return streams
end

function rates.propellant_nodes(required)
  return {
    nodes = "PROPELLANT",
    required = required,
    fields = {
      name = { type = "resource", required = true },
      ratio = { default = 1, min = 0, doc = "By units." },
      ignoreForIsp = { default = false, doc = "Drawn, but no part of the mass flow." },
      resourceFlowMode = { type = "flow_mode" },
    },
  }
end

-- Units a second of each propellant, for a thrust in vacuum.
function rates.propellants(list, thrust, isp_curve)
  local vacuum_isp, density = isp_curve:evaluate(0), 0
  for _, propellant in ipairs(list) do
    if not propellant.ignoreForIsp then density = density + propellant.ratio * world:density_of(propellant.name) end
  end
  if vacuum_isp <= 0 then error("its atmosphereCurve gives no Isp in vacuum") end
  if density <= 0 then error("its propellants have no mass, so no flow gives its thrust") end
  local units, streams = thrust / (vacuum_isp * G0) / density, {}
  for _, propellant in ipairs(list) do
    rates.add(streams, propellant.name, propellant.ratio * units, propellant.resourceFlowMode)
  end
  return streams
end

-- A line for `get_info`, or nothing if there are no streams.
function rates.describe(verb, streams)
  local items = {}
  for name, stream in pairs(streams) do items[#items + 1] = string.format("%.4g %s", stream.rate, name) end
  return #items > 0 and verb .. " " .. table.concat(items, ", ") .. " a second.\n" or ""
end

return rates
