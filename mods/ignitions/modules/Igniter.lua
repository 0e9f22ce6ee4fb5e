-- A module that watches a sibling: a process that follows the engine's tells it when a burn starts.

local Igniter = part_module {
  doc = "Its engine lights only so many times, and each time takes a supply.",
  fields = {
    ignitions = { type = "integer", default = 1, min = 0, persistent = true, label = "Ignitions left" },
    supplies = {
      nodes = "IGNITOR_RESOURCE",
      fields = { name = { type = "resource", required = true }, amount = { default = 1, min = 0 } },
    },
    -- Saved, so that a burn that goes on after a load is not paid for twice.
    burning = { default = false, persistent = true },
  },
}

function Igniter:get_info()
  return ("Ignitions: %d"):format(self.ignitions)
end

-- The engine has made its process by this phase.
function Igniter:start()
  self.engine = self.part:module("ModuleEngines") or error("its part has no engine")
  self.flame = self.part:process { follows = self.engine.burn }
end

function Igniter:on_process(flame)
  local was_burning = self.burning
  self.burning = flame.pace > 0
  if self.burning and not was_burning and not self:ignite() then
    log.info("the engine does not light")
    self.engine:Shutdown()
  end
end

function Igniter:ignite()
  local inputs = {}
  for _, supply in ipairs(self.supplies) do inputs[supply.name] = supply.amount end
  if self.ignitions == 0 or not self.part:convert { inputs = inputs } then return false end
  self.ignitions = self.ignitions - 1
  return true
end

return Igniter
