# What wrapped code names.
defmodule Next do
  @moduledoc false
  @compile options
  import Kernel, except: [def: 2, defp: 2]

  defmacro def(head, body), do: Rewrite.define(:def, head, body, __MODULE__, __CALLER__)
  defmacro defp(head, body), do: Rewrite.define(:defp, head, body, __MODULE__, __CALLER__)
  defdelegate clause(head, body, mark, module, helper), to: Rewrite
end

@doc "Makes the next `def` or `defp` record its calls."
defmacro __using__([{detail, {:{}, _, about}}]),
  do: Rewrite.announce([{detail, List.to_tuple(about)}], Next, __CALLER__)

defmacro __using__(clause), do: Rewrite.announce(clause, Next, __CALLER__)

defdelegate call(site, values, body, watches), to: Calls
