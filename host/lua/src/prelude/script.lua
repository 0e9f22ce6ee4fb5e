-- Runs a flight plan as a coroutine, with the globals that only scripts have.

local host = ...
local handler, resume, world = host.handler, host.resume, host.world
local error, type, xpcall = error, type, xpcall
local create, running, status, yield = coroutine.create, coroutine.running, coroutine.status, coroutine.yield
local HUGE = math.huge

local function is_seconds(given)
  return given == nil or type(given) == "number" and given >= 0 and given < HUGE
end

-- Returns a function that resumes the plan, and answers with the seconds to wait, nil for a tick,
-- or at the end whether all went well.
function host.make_script(owner, chunk)
  local globals = host.environment_of(owner)
  local plan = create(function() return (xpcall(chunk, handler)) end)
  local wanted

  local function pause(seconds)
    if running() ~= plan then error("only the script itself can wait, and not a coroutine of its own", 3) end
    wanted = seconds
    yield()
  end

  function globals.wait(seconds)
    if not is_seconds(seconds) then error("wait takes a finite number of seconds, 0 or more", 2) end
    pause(seconds and seconds + 0.0)
  end

  function globals.wait_until(condition, timeout)
    if type(condition) ~= "function" or not is_seconds(timeout) then
      error("write wait_until(function() return ... end), with the most seconds to wait after it if you like", 2)
    end
    local deadline = world.time + (timeout or HUGE)
    while not condition() do
      if world.time >= deadline - 1e-9 then return false end
      pause(nil)
    end
    return true
  end

  function globals.launch(vessel) return world:launch(vessel) end
  function globals.edit(vessel) return world:edit(vessel) end

  globals.ship = world.active_vessel

  return function()
    wanted = nil
    local resumed, finished_well = resume(plan)
    if status(plan) == "dead" then return resumed and finished_well end
    return wanted
  end
end
