return part_module {
  doc = "A decoupler for the side of a stack.",
  extends = "ModuleDecouple",
  fields = {
    explosiveNodeID = { default = "srf", doc = "The node that lets go; `srf` is the surface joint." },
  },
}
